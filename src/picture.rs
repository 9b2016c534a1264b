//! Pictures for models: scaling, painting over, numbering and JPEG.

use std::io::Cursor;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::{ImageBuffer, ImageFormat, ImageReader, ImageResult, Pixel, Rgb, RgbImage, RgbaImage};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

pub const QUALITY: u8 = 80;
const COVER: Rgb<u8> = Rgb([96, 100, 108]);
const TAG: Rgb<u8> = Rgb([196, 18, 96]);
const DIGIT_COLOUR: Rgb<u8> = Rgb([255, 255, 255]);
/// Each digit is five rows of three dots, and each dot is drawn this many pixels wide.
const DOT: i64 = 2;
const DIGITS: [u16; 10] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717,
];

/// Pixels. It may reach past the picture's edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl Region {
    /// Rounds outward.
    pub fn scaled(x: f64, y: f64, width: f64, height: f64, scale: f64) -> Self {
        let (left, top) = ((x * scale).floor() as i64, (y * scale).floor() as i64);
        Self {
            x: left,
            y: top,
            width: ((x + width) * scale).ceil() as i64 - left,
            height: ((y + height) * scale).ceil() as i64 - top,
        }
    }

    /// The pixels of it that a picture of this size has.
    pub fn pixels(self, (width, height): (u32, u32)) -> impl Iterator<Item = (u32, u32)> {
        let span = |start: i64, length: i64, most: u32| {
            start.clamp(0, most.into()) as u32..(start + length).clamp(0, most.into()) as u32
        };
        span(self.y, self.height, height)
            .flat_map(move |y| span(self.x, self.width, width).map(move |x| (x, y)))
    }
}

pub fn size_of(jpeg: &[u8]) -> ImageResult<(u32, u32)> {
    ImageReader::with_format(Cursor::new(jpeg), ImageFormat::Jpeg).into_dimensions()
}

pub fn decode(jpeg: &[u8]) -> ImageResult<RgbImage> {
    Ok(image::load_from_memory_with_format(jpeg, ImageFormat::Jpeg)?.into_rgb8())
}

pub fn encode(image: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut jpeg = Vec::new();
    let [width, height] =
        [image.width(), image.height()].map(|length| u16::try_from(length).unwrap_or(0));
    let mut encoder = Encoder::new(&mut jpeg, QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder
        .encode(image, width, height, ColorType::Rgb)
        .map_err(std::io::Error::other)?;
    Ok(jpeg)
}

/// A part of a picture at another size, without its alpha channel. `None` if the part lies outside it.
pub fn resize(image: &RgbaImage, part: Region, (width, height): (u32, u32)) -> Option<RgbImage> {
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
    let options = options.crop(
        part.x as f64,
        part.y as f64,
        part.width as f64,
        part.height as f64,
    );
    Resizer::new().resize(&source, &mut scaled, &options).ok()?;
    let mut colours = Vec::with_capacity(width as usize * height as usize * 3);
    scaled
        .buffer()
        .chunks_exact(4)
        .for_each(|pixel| colours.extend_from_slice(&pixel[..3]));
    RgbImage::from_raw(width, height, colours)
}

/// A small copy, for the record of a step.
pub fn thumbnail(image: &RgbImage) -> ImageResult<Vec<u8>> {
    const WIDTH: u32 = 720;
    let width = image.width().min(WIDTH);
    let tall = image.height().min(2 * image.width().max(WIDTH));
    let top = image::imageops::crop_imm(image, 0, 0, image.width(), tall);
    encode(&image::imageops::thumbnail(
        &*top,
        width,
        (tall * width / image.width().max(1)).max(1),
    ))
}

pub fn paint_over<P: Pixel<Subpixel = u8>>(image: &mut ImageBuffer<P, Vec<u8>>, region: Region) {
    fill(image, region, COVER);
}

/// Outlines a control, and puts its number on its top left corner.
pub fn draw_number(image: &mut RgbImage, control: Region, number: u32) {
    let Region {
        x,
        y,
        width,
        height,
    } = control;
    for edge in [
        Region {
            height: 1,
            ..control
        },
        Region {
            width: 1,
            ..control
        },
        Region {
            y: y + height - 1,
            height: 1,
            ..control
        },
        Region {
            x: x + width - 1,
            width: 1,
            ..control
        },
    ] {
        fill(image, edge, TAG);
    }
    let digits = number.to_string();
    let (width, height) = ((digits.len() as i64 * 4 + 1) * DOT, 7 * DOT);
    let tag = Region {
        x: (x - DOT).max(0),
        y: (y - height + 1).max(0),
        width,
        height,
    };
    fill(image, tag, TAG);
    for (place, digit) in (0..).zip(digits.bytes()) {
        for dot in (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1) {
            let (x, y) = (
                tag.x + (place * 4 + 1 + dot % 3) * DOT,
                tag.y + (1 + dot / 3) * DOT,
            );
            fill(
                image,
                Region {
                    x,
                    y,
                    width: DOT,
                    height: DOT,
                },
                DIGIT_COLOUR,
            );
        }
    }
}

fn fill<P: Pixel<Subpixel = u8>>(
    image: &mut ImageBuffer<P, Vec<u8>>,
    region: Region,
    colour: Rgb<u8>,
) {
    region.pixels(image.dimensions()).for_each(|(x, y)| {
        image.get_pixel_mut(x, y).channels_mut()[..3].copy_from_slice(&colour.0)
    });
}

/// A picture from the web as a model takes it: a large one is scaled down. `None` if it is too large or damaged.
pub fn for_a_model(bytes: Vec<u8>) -> Option<Vec<u8>> {
    const LONGEST_SIDE: u32 = 1_568;
    const MOST_BYTES: usize = 3_500_000;
    let (width, height) = ImageReader::new(Cursor::new(&bytes))
        .with_guessed_format()
        .ok()?
        .into_dimensions()
        .ok()?;
    if width.max(height) <= LONGEST_SIDE && bytes.len() <= MOST_BYTES {
        return Some(bytes);
    }
    let small = decode_from_the_web(&bytes)?
        .thumbnail(LONGEST_SIDE.min(width), LONGEST_SIDE.min(height))
        .into_rgba8();
    // JPEG has no transparency, and diagrams are drawn for a white page.
    let mut page = RgbaImage::from_pixel(small.width(), small.height(), [255; 4].into());
    image::imageops::overlay(&mut page, &small, 0, 0);
    encode(&image::DynamicImage::from(page).into_rgb8()).ok()
}

/// Any picture from the web, scaled down to at most `pixels` a side. `None` if it is too large or damaged.
pub fn small_png(bytes: &[u8], pixels: u32) -> Option<Vec<u8>> {
    let (picture, mut png) = (decode_from_the_web(bytes)?, Cursor::new(Vec::new()));
    picture
        .thumbnail(pixels.min(picture.width()), pixels.min(picture.height()))
        .into_rgba8()
        .write_to(&mut png, ImageFormat::Png)
        .ok()?;
    Some(png.into_inner())
}

fn decode_from_the_web(bytes: &[u8]) -> Option<image::DynamicImage> {
    let (mut reader, mut limits) = (
        ImageReader::new(Cursor::new(bytes))
            .with_guessed_format()
            .ok()?,
        image::Limits::default(),
    );
    limits.max_alloc = Some(150_000_000);
    reader.limits(limits);
    reader.decode().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_transparent_picture_is_scaled_onto_white() {
        let mut png = Cursor::new(Vec::new());
        RgbaImage::new(3_136, 16)
            .write_to(&mut png, ImageFormat::Png)
            .unwrap();
        let shown = decode(&for_a_model(png.into_inner()).unwrap()).unwrap();
        assert_eq!((shown.width(), shown.get_pixel(0, 0).0), (1_568, [255; 3]));
    }
}
