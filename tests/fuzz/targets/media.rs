//! The readers of pictures and recordings, on a written melody that the input damages.
//!
//! Random bytes would only meet the decoders of PNG and WAV, which are other crates.

#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;

use image::{GrayImage, ImageFormat, Luma};
use unriddle::staves::{Notation, Score};
use unriddle_fuzz::run_on_file;

/// Where the samples of a plain WAV file start.
const WAV_HEADER: usize = 44;

static PICTURE: LazyLock<GrayImage> =
    LazyLock::new(|| image::load_from_memory(&written(Notation::Png)).unwrap().into_luma8());
static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| written(Notation::Wav));

fn written(notation: Notation) -> Vec<u8> {
    let mut out = Vec::new();
    Score::read(&b"A2 e z B3/2 F/2"[..]).unwrap().write(notation, &mut out).unwrap();
    out
}

/// Each five bytes paint a box.
fn picture(boxes: &[[u8; 5]]) -> Vec<u8> {
    let (mut picture, mut out) = (PICTURE.clone(), Cursor::new(Vec::new()));
    let (width, height) = picture.dimensions();
    for &[x, y, across, down, light] in boxes {
        let (x, y) = (u32::from(x) * width / 256, u32::from(y) * height / 256);
        for x in x..width.min(x + u32::from(across)) {
            (y..height.min(y + u32::from(down / 4))).for_each(|y| picture[(x, y)] = Luma([light]));
        }
    }
    picture.write_to(&mut out, ImageFormat::Png).unwrap();
    out.into_inner()
}

/// Each five bytes scale a stretch, and add a square wave to it.
fn sound(stretches: &[[u8; 5]]) -> Vec<u8> {
    let mut file = SOUND.clone();
    let samples = file[WAV_HEADER..].as_chunks_mut::<2>().0;
    let step = samples.len() / 256;
    for &[start, length, kept, period, loudness] in stretches {
        let own =
            samples.iter_mut().skip(usize::from(start) * step).take(usize::from(length) * step);
        for (at, sample) in own.enumerate() {
            let sign = if at / (usize::from(period) + 1) % 2 == 0 { 64 } else { -64 };
            let old = i32::from(i16::from_le_bytes(*sample)) * i32::from(kept) / 255;
            *sample = ((old + sign * i32::from(loudness)) as i16).to_le_bytes();
        }
    }
    file
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (changes, rest) = data.as_chunks();
    let changes = &changes[..changes.len().min(24)];
    run_on_file("staves notes", &if rest.len() < 3 { picture(changes) } else { sound(changes) });
});
