//! Decodes a recording to one channel, within the limits.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::report::Code;
use crate::{Error, limits, panics};

/// Faster sound is thinned to at least this many samples a second, and less than twice as many.
const LEAST_RATE: u32 = 22_000;

const RATES: std::ops::RangeInclusive<u32> = 4_000..=768_000;

pub struct Sound {
    pub samples: Vec<f32>,
    pub rate: f32,
}

impl Sound {
    pub fn seconds(&self) -> f32 {
        self.samples.len() as f32 / self.rate
    }
}

pub fn decode(bytes: &[u8]) -> Result<Sound, Error> {
    // Some headers make symphonia's arithmetic overflow.
    panics::catch(|| samples(bytes)).unwrap_or_else(|| Err(damaged("its header is malformed")))
}

fn samples(bytes: &[u8]) -> Result<Sound, Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut format = probe
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(damaged)?;
    let track = format.default_track(TrackType::Audio);
    let (track, codec) = track
        .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        .ok_or_else(|| damaged("it has no sound"))?;
    let rate = codec.sample_rate.filter(|rate| RATES.contains(rate));
    let rate = rate.ok_or_else(|| damaged("its sample rate is not from 4 to 768 kHz"))?;
    let (id, most) = (track.id, limits::RECORDING_SECONDS * u64::from(rate));
    let may_end_anywhere = is_piped_wav(bytes) || codec.codec == CODEC_ID_MP3;
    let stated =
        track.num_frames.filter(|_| !may_end_anywhere || has_length_tag(bytes)).unwrap_or(0);
    if stated > most {
        return Err(too_long());
    }
    let codecs = symphonia::default::get_codecs();
    let mut decoder = codecs.make_audio_decoder(codec, &Default::default()).map_err(damaged)?;
    let step = (rate / LEAST_RATE).max(1);
    let (mut samples, mut packed, mut sum, mut frames) =
        (Vec::new(), Vec::<f32>::new(), 0.0, 0_u64);
    // The energy so far of the channels together, and of each by itself.
    let (mut mixed, mut apart) = (0.0, 0.0);
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id != id => continue,
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(Fault::IoError(why))
                if why.kind() == ErrorKind::UnexpectedEof && may_end_anywhere =>
            {
                break;
            }
            Err(why) => return Err(damaged(why)),
        };
        let decoded = decoder.decode(&packet).map_err(damaged)?;
        packed.resize(decoded.samples_interleaved(), 0.0);
        decoded.copy_to_slice_interleaved(&mut packed);
        packed
            .iter_mut()
            .for_each(|it| *it = if it.is_finite() { it.clamp(-1e6, 1e6) } else { 0.0 });
        let channels = decoded.spec().channels().count().max(1);
        for frame in packed.chunks(channels) {
            mixed += f64::from(frame.iter().sum::<f32>()).powi(2);
            apart += frame.iter().map(|&it| f64::from(it).powi(2)).sum::<f64>();
        }
        // Channels in opposite phase would cancel.
        let used = if mixed < 0.05 * apart { 1 } else { channels };
        for frame in packed.chunks(channels) {
            sum += frame.iter().take(used).sum::<f32>();
            frames += 1;
            if frames.is_multiple_of(step.into()) {
                samples.push(std::mem::take(&mut sum));
            }
        }
        if frames > most {
            return Err(too_long());
        }
    }
    // A decoder passes over damaged packets without a word.
    if frames + u64::from(rate / 20) < stated {
        return Err(damaged("it is shorter than its header says"));
    }
    Ok(Sound { samples, rate: rate as f32 / step as f32 })
}

/// The length of an MP3 stream is only an estimate, unless it has one of these tags.
fn has_length_tag(bytes: &[u8]) -> bool {
    let has_tag = |tag: &[u8]| memchr::memmem::find(bytes, tag).is_some();
    !is_piped_wav(bytes) && (has_tag(b"Xing\0\0\0") || has_tag(b"Info\0\0\0"))
}

/// A WAV file that was written to a pipe states a length that it does not have.
fn is_piped_wav(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(7).is_some_and(|&highest| highest >= 0x7F)
}

fn too_long() -> Error {
    let message = format!("a recording may last {} minutes", limits::RECORDING_SECONDS / 60);
    Error::new(Code::LimitRecording, message).with_help("cut it into parts").at_start()
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(Code::StavesBadRecording, format!("the recording cannot be decoded: {why}"))
        .with_help("save or copy it again, as WAV, MP3, FLAC or Ogg Vorbis")
        .at_start()
}
