//! Reading pictures. `benches/media.py` measures it on the fonts of other programs.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{GrayImage, ImageFormat, Luma};
use pretty_assertions::assert_eq;

use super::{codes, cracked, notes};
use crate::support::unriddle;

const TUNE: &str = "C4:4 F#4:8 r:4 Bb4:2 A5:16 r:8 G4:4. E5:1 r:2 Dn5:8. A3:2. r:16 C6:8 G4:5/16";

fn engraved(list: &str) -> GrayImage {
    let png = unriddle("staves convert --any-melody --to png").stdin(list).finish().stdout;
    image::load_from_memory(&png).unwrap().into_luma8()
}

fn saved(picture: &GrayImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The box of a note of a picture: x, y, width and height.
fn place(picture: &GrayImage, index: usize) -> [u32; 4] {
    let json =
        unriddle("staves notes --format json").stdin(saved(picture, ImageFormat::Png)).output();
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    ["x", "y", "width", "height"]
        .map(|it| json["melodies"][0]["notes"][index][it].as_u64().unwrap() as u32)
}

fn print_over(picture: &mut GrayImage, ink: &GrayImage, x: u32, y: u32) {
    for (across, down, &Luma([light])) in ink.enumerate_pixels() {
        let pixel = &mut picture[(x + across, y + down)];
        *pixel = Luma([pixel[0].min(light)]);
    }
}

#[test]
fn a_picture_reads_alike_when_it_is_scaled_tilted_inverted_or_compressed() {
    let (plain, expected) = (engraved(TUNE), notes("", TUNE));
    let (width, height) = plain.dimensions();
    let small = imageops::resize(&plain, width * 3 / 5, height * 3 / 5, FilterType::Triangle);
    let tilted = GrayImage::from_fn(width, height + 30, |x, y| {
        let from = (y + x / 50).wrapping_sub(25);
        plain.get_pixel_checked(x, from).copied().unwrap_or(Luma([255]))
    });
    let dim = GrayImage::from_fn(width, height, |x, y| Luma([200 - plain[(x, y)][0] / 2]));
    let inverted = GrayImage::from_fn(width, height, |x, y| Luma([255 - plain[(x, y)][0]]));
    for (name, picture) in [
        ("plain", &plain),
        ("inverted", &inverted),
        ("small", &small),
        ("tilted", &tilted),
        ("dim", &dim),
    ] {
        assert_eq!(notes("", saved(picture, ImageFormat::Png)), expected, "{name}");
    }
    assert_eq!(notes("", saved(&plain, ImageFormat::Jpeg)), expected);
}

#[test]
fn a_tie_is_read_on_a_line_in_a_space_and_off_the_stave() {
    let tied = "G4:5/16 A4:5/16 F5:5/16 E4:9/16 B4:5/16 C4:5/16 A5:5/16";
    assert_eq!(notes("", saved(&engraved(tied), ImageFormat::Png)), notes("", tied));
}

#[test]
fn flags_rests_and_sharps_that_enclose_paper_are_no_hollow_heads() {
    let tune = "B5:16 A5:8 G5:16 r:2 F#5:1 r:1 C#5:1 Eb4:1 D4:8. E4:7/16";
    let picture = engraved(tune);
    for fifths in 3..=6 {
        let [width, height] = [picture.width(), picture.height()].map(|it| it * fifths / 5);
        let scaled = imageops::resize(&picture, width, height, FilterType::Triangle);
        assert_eq!(notes("", saved(&scaled, ImageFormat::Png)), notes("", tune), "{fifths}");
    }
}

#[test]
fn black_heads_without_stems_are_quarters() {
    let tune = "F4:4 A4:4 E4:4 G4:4 F4:4";
    let mut picture = engraved(tune);
    for [x, y, width, _] in [0, 1, 2, 3, 4].map(|index| place(&picture, index)) {
        let blank = imageops::crop_imm(&picture, x + width + 8, 0, 1, y + 2).to_image();
        (x..x + width + 4).for_each(|x| imageops::replace(&mut picture, &blank, x.into(), 0));
    }
    assert_eq!(notes("", saved(&picture, ImageFormat::Png)), notes("", tune));
}

#[test]
fn a_tremolo_stroke_is_no_flag() {
    let tune = "A4:4 G4:4 F4:4 A4:4";
    let mut picture = engraved(tune);
    let [x, y, width, height] = place(&picture, 1);
    for across in 0..width {
        let top = y - 2 * height - across / 4;
        (top..top + height * 2 / 5)
            .for_each(|y| picture[(x + width / 2 - 1 + across, y)] = Luma([0]));
    }
    let png = saved(&picture, ImageFormat::Png);
    assert_eq!(codes("notes", &png), (0, vec!["staves::doubtful".into()]));
    assert_eq!(notes("", &png), notes("", tune));
}

#[test]
fn written_messages_are_read_back_and_cracked() {
    let text = "MEET ME AT THE OLD BRIDGE\nBRING A TORCH\n";
    let png = unriddle("staves encode --to png").stdin(text).finish().stdout;
    assert_eq!(unriddle("staves decode").stdin(&png).output(), text);
    assert_eq!(cracked(&png)["candidates"][0]["messages"][1], "BRING A TORCH");
}

#[test]
fn a_head_between_two_steps_is_named_and_has_a_second_reading() {
    let mut picture = engraved("A4:4 B4:4 A4:1 B4:4 A4:4 C5:4");
    let [x, y, width, height] = place(&picture, 2);
    let head = imageops::crop_imm(&picture, x - 2, y + 2, width + 4, height - 4).to_image();
    let blank = imageops::crop_imm(&picture, x + width + 4, y - 4, 1, height + 8).to_image();
    (x - 2..x + width + 2)
        .for_each(|x| imageops::replace(&mut picture, &blank, x.into(), (y - 4).into()));
    print_over(&mut picture, &head, x - 2, y + 6);
    let png = saved(&picture, ImageFormat::Png);
    assert_eq!(codes("notes", &png), (0, vec!["staves::doubtful".into()]));
    let mut both = ["", "--second-reading 1"].map(|flag| notes(flag, &png));
    both.sort();
    assert_eq!(both, ["A4/4 B4/4 A4/16 B4/4 A4/4 C5/4", "A4/4 B4/4 G4/16 B4/4 A4/4 C5/4"]);

    let folder = tempfile::tempdir().unwrap();
    unriddle("staves notes -o seen.png").in_folder(&folder).stdin(&png).output();
    let seen = image::open(folder.path().join("seen.png")).unwrap().into_rgb8();
    let count =
        |channel: usize| seen.pixels().filter(|it| it[channel] > 200 && it[1] < 100).count();
    assert!(count(0) > 0 && count(2) > count(0));
}

#[test]
fn what_is_not_one_printed_voice_is_refused() {
    let refusal = |picture: &GrayImage| codes("notes", saved(picture, ImageFormat::Png));
    let mut chord = engraved("E4:4 G4:4");
    let [x, y, width, height] = place(&chord, 0);
    let head = imageops::crop_imm(&chord, x, y, width, height).to_image();
    print_over(&mut chord, &head, x, y - 16);
    assert_eq!(refusal(&chord), (1, vec!["staves::chord".into()]));
    let mut dice = fastrand::Rng::with_seed(1);
    let noise = GrayImage::from_fn(200, 100, |_, _| Luma([dice.u8(..)]));
    let lines = GrayImage::from_fn(200, 100, |_, y| {
        Luma([if (30..=70).contains(&y) && y % 10 == 0 { 0 } else { 255 }])
    });
    assert_eq!(refusal(&noise).0, 1);
    assert_eq!(refusal(&GrayImage::new(1, 1)), (1, vec!["staves::no_stave".into()]));
    assert_eq!(refusal(&lines), (1, vec!["staves::no_notes".into()]));
    assert_eq!(refusal(&GrayImage::new(20_001, 1)), (4, vec!["limit::picture".into()]));
    let jpeg = saved(&chord, ImageFormat::Jpeg);
    assert_eq!(codes("notes", &jpeg[..jpeg.len() - 200]), (1, vec!["staves::bad_picture".into()]));
}

#[test]
fn staves_at_even_distances_or_with_slopes_of_their_own_are_all_read() {
    let strip = engraved("A4:4 B4:4 C5:4 G4:4 E5:4 F4:4 A4:4 D5:4 B4:4 G4:4 C5:4 A4:4");
    let strip =
        imageops::resize(&strip, strip.width() / 2, strip.height() / 2, FilterType::Triangle);
    let (width, height) = strip.dimensions();
    let page = |tilted: u32| {
        GrayImage::from_fn(width, 12 * height, |x, y| {
            let lift = if y / height == tilted { x / 60 } else { 0 };
            strip.get_pixel_checked(x, y % height + lift).copied().unwrap_or(Luma([255]))
        })
    };
    let count = |picture: &GrayImage| {
        let png = saved(picture, ImageFormat::Png);
        unriddle("staves notes --format list").stdin(png).output().matches(":4").count()
    };
    assert_eq!([count(&page(99)), count(&page(2))], [144, 144]);
}

#[test]
fn a_pale_note_is_a_doubt_and_a_yellow_one_is_read() {
    let plain = engraved("A4:4 C5:4 B4:4 G4:4 A4:4 E5:4 F4:4 D5:4");
    let [x, y, width, height] = place(&plain, 1);
    let recoloured = |ink: [u8; 3]| {
        let picture = image::RgbImage::from_fn(plain.width(), plain.height(), |across, down| {
            let is_in =
                (x - 2..x + width + 2).contains(&across) && (y + 2..y + height - 2).contains(&down);
            let light = plain[(across, down)][0];
            image::Rgb(ink.map(|it| if is_in { it.max(light) } else { light }))
        });
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    assert_eq!(notes("", recoloured([255, 255, 0])), "A4/4 C5/4 B4/4 G4/4 A4/4 E5/4 F4/4 D5/4");
    let (status, warnings) = codes("notes", recoloured([190; 3]));
    assert_eq!((status, &*warnings[0]), (0, "staves::doubtful"));
}

#[test]
fn a_thumbnail_does_not_hide_that_a_jpeg_is_cut_short() {
    let jpeg = saved(&engraved(TUNE), ImageFormat::Jpeg);
    let whole = [&jpeg[..2], b"\xFF\xE5\x00\x06\xFF\xD8\xFF\xD9", &jpeg[2..]].concat();
    assert_eq!(notes("", &whole), notes("", TUNE));
    assert_eq!(codes("notes", &whole[..whole.len() / 2]), (1, vec!["staves::bad_picture".into()]));
}
