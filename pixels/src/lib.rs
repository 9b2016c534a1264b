//! Scales pictures and encodes them as JPEG. It offers nothing to other programs.
//!
//! The libraries' generic loops are compiled in the crate that calls them, so that is this small,
//! fully optimised one.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::{ImageResult, RgbImage, RgbaImage};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

pub const QUALITY: u8 = 80;

pub fn encode(image: &RgbImage) -> ImageResult<Vec<u8>> {
    // A side that is too long for JPEG becomes 0, which the encoder refuses.
    let width = u16::try_from(image.width()).unwrap_or(0);
    let height = u16::try_from(image.height()).unwrap_or(0);

    let mut jpeg = Vec::new();
    let mut encoder = Encoder::new(&mut jpeg, QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder
        .encode(image, width, height, ColorType::Rgb)
        .map_err(std::io::Error::other)?;
    Ok(jpeg)
}

/// Returns a part of a picture at another size, without its alpha channel, or `None` if the part
/// lies outside the picture. The part is given by its left, top, width and height.
pub fn resize(image: &RgbaImage, part: [f64; 4], (width, height): (u32, u32)) -> Option<RgbImage> {
    let source = ImageRef::new(
        image.width(),
        image.height(),
        image.as_raw(),
        PixelType::U8x4,
    )
    .ok()?;
    let mut scaled = Image::new(width, height, PixelType::U8x4);
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::Hamming))
        .use_alpha(false);
    let options = options.crop(part[0], part[1], part[2], part[3]);
    Resizer::new().resize(&source, &mut scaled, &options).ok()?;

    let mut colours = vec![0; width as usize * height as usize * 3];
    for (colour, &[red, green, blue, _]) in colours
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(scaled.buffer().as_chunks().0)
    {
        *colour = [red, green, blue];
    }
    RgbImage::from_raw(width, height, colours)
}
