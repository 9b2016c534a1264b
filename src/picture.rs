//! Pictures for models: scaling, painting over, numbering and JPEG.

use std::io::Cursor;
use std::ops::Range;

pub use errand_pixels::{QUALITY, encode};
use image::metadata::Orientation;
use image::{
    ImageBuffer, ImageDecoder, ImageFormat, ImageReader, ImageResult, Pixel, Rgb, RgbImage,
    RgbaImage,
};

const COVER_COLOUR: Rgb<u8> = Rgb([96, 100, 108]);
const TAG_COLOUR: Rgb<u8> = Rgb([196, 18, 96]);
const DIGIT_COLOUR: Rgb<u8> = Rgb([255, 255, 255]);
/// A digit is five rows of three dots. Each octal figure is a row, and each of its bits a dot.
const DIGITS: [u16; 10] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717,
];
const DIGIT_ROWS: i64 = 5;
const DIGIT_COLUMNS: i64 = 3;
/// The width and height of a dot, in pixels.
const DOT: i64 = 2;

/// A rectangle in pixels. It may reach past the picture's edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl Region {
    /// Scales a rectangle, and rounds outward to whole pixels.
    pub fn scaled(x: f64, y: f64, width: f64, height: f64, scale: f64) -> Self {
        let left = (x * scale).floor() as i64;
        let top = (y * scale).floor() as i64;
        let right = ((x + width) * scale).ceil() as i64;
        let bottom = ((y + height) * scale).ceil() as i64;
        Self {
            x: left,
            y: top,
            width: right - left,
            height: bottom - top,
        }
    }

    /// Returns those of its pixels that a picture of this size has.
    pub fn pixels(self, size: (u32, u32)) -> impl Iterator<Item = (u32, u32)> {
        let (columns, rows) = self.within(size);
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }

    /// Returns those of its columns and rows that a picture of this size has.
    pub fn within(self, (width, height): (u32, u32)) -> (Range<u32>, Range<u32>) {
        let clamp = |position: i64, size: u32| position.clamp(0, size.into()) as u32;
        let rows = clamp(self.y, height)..clamp(self.y + self.height, height);
        let columns = clamp(self.x, width)..clamp(self.x + self.width, width);
        (columns, rows)
    }

    /// Returns its four edges, each one pixel thick.
    fn edges(self) -> [Self; 4] {
        let top = Self { height: 1, ..self };
        let left = Self { width: 1, ..self };
        let bottom = Self {
            y: self.y + self.height - 1,
            ..top
        };
        let right = Self {
            x: self.x + self.width - 1,
            ..left
        };
        [top, left, bottom, right]
    }
}

pub fn size_of(file: &[u8]) -> ImageResult<(u32, u32)> {
    ImageReader::new(Cursor::new(file))
        .with_guessed_format()?
        .into_dimensions()
}

pub fn decode(file: &[u8]) -> ImageResult<RgbImage> {
    Ok(image::load_from_memory(file)?.into_rgb8())
}

pub fn encode_png(image: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

/// A PDF of one page that shows this JPEG, at 96 pixels to the inch.
pub fn pdf_of(jpeg: &[u8], width: u32, height: u32) -> Vec<u8> {
    let [across, down] = [width, height].map(|pixels| f64::from(pixels) * 0.75);
    let stream = |dictionary: &str, bytes: &[u8]| {
        let start = format!("<< {dictionary} /Length {} >>\nstream\n", bytes.len());
        [start.as_bytes(), bytes, b"\nendstream"].concat()
    };
    let page = format!(
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {across} {down}] /Contents 4 0 R \
         /Resources << /XObject << /Picture 5 0 R >> >> >>"
    );
    let picture = format!(
        "/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceRGB \
         /BitsPerComponent 8 /Filter /DCTDecode"
    );
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>".into(),
        page.into_bytes(),
        stream(
            "",
            format!("{across} 0 0 {down} 0 0 cm /Picture Do").as_bytes(),
        ),
        stream(&picture, jpeg),
    ];

    let mut pdf = b"%PDF-1.4\n".to_vec();
    let mut index = "xref\n0 6\n0000000000 65535 f \n".to_owned();
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", pdf.len());
        pdf.extend(
            [
                format!("{number} 0 obj\n").as_bytes(),
                &object,
                b"\nendobj\n",
            ]
            .concat(),
        );
    }
    let trailer = format!(
        "trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        pdf.len()
    );
    [pdf, index.into(), trailer.into()].concat()
}

/// Returns a part of a picture at another size, without its alpha channel, or `None` if the part
/// lies outside the picture.
pub fn resize(image: &RgbaImage, part: Region, size: (u32, u32)) -> Option<RgbImage> {
    let part = [part.x, part.y, part.width, part.height].map(|pixels| pixels as f64);
    errand_pixels::resize(image, part, size)
}

/// Makes a small copy, for the record of a step. Of a very tall picture it keeps the top.
pub fn thumbnail(image: &RgbImage) -> ImageResult<Vec<u8>> {
    const WIDTH: u32 = 720;

    let kept_height = image.height().min(2 * image.width().max(WIDTH));
    let top = image::imageops::crop_imm(image, 0, 0, image.width(), kept_height);
    let width = image.width().min(WIDTH);
    let height = (kept_height * width / image.width().max(1)).max(1);
    encode(&image::imageops::thumbnail(&*top, width, height))
}

pub fn paint_over<P: Pixel<Subpixel = u8>>(image: &mut ImageBuffer<P, Vec<u8>>, region: Region) {
    fill(image, region, COVER_COLOUR);
}

/// Outlines a control, and puts its number on its top left corner.
pub fn draw_number(image: &mut RgbImage, control: Region, number: u32) {
    for edge in control.edges() {
        fill(image, edge, TAG_COLOUR);
    }

    // The tag leaves one dot free around each digit.
    let digits = number.to_string();
    let advance = (DIGIT_COLUMNS + 1) * DOT;
    let height = (DIGIT_ROWS + 2) * DOT;
    let tag = Region {
        x: (control.x - DOT).max(0),
        y: (control.y - height + 1).max(0),
        width: digits.len() as i64 * advance + DOT,
        height,
    };
    fill(image, tag, TAG_COLOUR);

    for (index, digit) in (0..).zip(digits.bytes()) {
        let dots = DIGITS[usize::from(digit - b'0')];
        draw_digit(image, dots, tag.x + DOT + index * advance, tag.y + DOT);
    }
}

fn draw_digit(image: &mut RgbImage, dots: u16, left: i64, top: i64) {
    let count = DIGIT_ROWS * DIGIT_COLUMNS;
    for index in 0..count {
        // The highest bit is the dot at the top left.
        let is_set = (dots >> (count - 1 - index)) & 1 == 1;
        if is_set {
            let dot = Region {
                x: left + index % DIGIT_COLUMNS * DOT,
                y: top + index / DIGIT_COLUMNS * DOT,
                width: DOT,
                height: DOT,
            };
            fill(image, dot, DIGIT_COLOUR);
        }
    }
}

fn fill<P: Pixel<Subpixel = u8>>(
    image: &mut ImageBuffer<P, Vec<u8>>,
    region: Region,
    colour: Rgb<u8>,
) {
    let (columns, rows) = region.within(image.dimensions());
    let (width, channels) = (image.width() as usize, usize::from(P::CHANNEL_COUNT));
    let [red, green, blue] = colour.0;
    let line = [red, green, blue, u8::MAX][..channels].repeat(columns.len());
    let bytes: &mut [u8] = image;
    for y in rows {
        let start = (y as usize * width + columns.start as usize) * channels;
        bytes[start..][..line.len()].copy_from_slice(&line);
    }
}

/// Prepares a picture from outside for a model, by scaling a large one down. Returns `None` if it
/// is too large or damaged.
pub fn for_a_model(bytes: Vec<u8>) -> Option<Vec<u8>> {
    const LONGEST_SIDE: u32 = 1_568;
    const MOST_BYTES: usize = 3_500_000;

    let mut decoder = reader_of(&bytes)?.into_decoder().ok()?;
    let (width, height) = decoder.dimensions();
    // A camera's notes say where the picture was taken, and how to turn it.
    let has_notes = !matches!(decoder.exif_metadata(), Ok(None));
    drop(decoder);
    if width.max(height) <= LONGEST_SIDE && bytes.len() <= MOST_BYTES && !has_notes {
        return Some(bytes);
    }

    let small = decode_and_shrink(&bytes, LONGEST_SIDE)?;
    // JPEG has no transparency, and diagrams are drawn for a white page.
    let mut page = RgbaImage::from_pixel(small.width(), small.height(), [255; 4].into());
    image::imageops::overlay(&mut page, &small, 0, 0);
    encode(&image::DynamicImage::from(page).into_rgb8()).ok()
}

/// Scales any picture from the web down to at most `pixels` a side. Returns `None` if it is too
/// large or damaged.
pub fn small_png(bytes: &[u8], pixels: u32) -> Option<Vec<u8>> {
    let small = decode_and_shrink(bytes, pixels)?;
    let mut png = Cursor::new(Vec::new());
    small.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner())
}

/// Whether its name says that it is a picture of a kind that models take.
pub fn is_named_as_one(file: impl AsRef<std::path::Path>) -> bool {
    use ImageFormat::{Gif, Jpeg, Png, WebP};
    matches!(ImageFormat::from_path(file), Ok(Gif | Jpeg | Png | WebP))
}

fn decode_and_shrink(bytes: &[u8], longest_side: u32) -> Option<RgbaImage> {
    // A small file can unpack to a huge picture.
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(150_000_000);
    let mut reader = reader_of(bytes)?;
    reader.limits(limits.clone());

    let mut decoder = reader.into_decoder().ok()?;
    limits.reserve(decoder.total_bytes()).ok()?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = image::DynamicImage::from_decoder(decoder).ok()?;
    picture.apply_orientation(orientation);
    let width = picture.width().min(longest_side);
    let height = picture.height().min(longest_side);
    Some(picture.thumbnail(width, height).into_rgba8())
}

fn reader_of(bytes: &[u8]) -> Option<ImageReader<Cursor<&[u8]>>> {
    ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .ok()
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
        assert_eq!(shown.width(), 1_568);
        assert_eq!(shown.get_pixel(0, 0).0, [255; 3]);
    }
}
