//! Cutting the pieces that a map uses out of its images, and packing them on pages.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::base::{Error, disk, files, words};
use crate::game::Loader;
use crate::game::scene::Image;
use crate::import::raw_map::{Cutout, Region};

const PAGE_SIDE: usize = 1_024;
/// A larger piece has a page to itself.
const LARGEST_SHARED: usize = 256;
/// Of decoded pixels: the map's images, and again what is cut from them.
pub const MAX_BYTES: usize = 512 << 20;

pub struct Atlas<'a> {
    loader: &'a mut Loader,
    images: HashMap<PathBuf, Option<Image>>,
    known: HashMap<Cutout, Option<usize>>,
    pieces: Vec<Image>,
    bytes: usize,
    missing: BTreeSet<String>,
    problems: BTreeSet<String>,
}

impl<'a> Atlas<'a> {
    pub fn new(loader: &'a mut Loader) -> Self {
        let (images, known) = Default::default();
        Self {
            loader,
            images,
            known,
            pieces: Vec::new(),
            bytes: 0,
            missing: BTreeSet::new(),
            problems: BTreeSet::new(),
        }
    }

    /// Its index and its size, unless its image cannot be read.
    pub fn piece(&mut self, cutout: &Cutout) -> Option<(usize, [usize; 2])> {
        if !self.known.contains_key(cutout) {
            let piece = self.image(&cutout.file).and_then(|image| self.cut(&image, cutout));
            self.known.insert(cutout.clone(), piece.is_some().then_some(self.pieces.len()));
            self.pieces.extend(piece);
        }
        self.known[cutout].map(|index| (index, self.pieces[index].size))
    }

    fn image(&mut self, path: &PathBuf) -> Option<Image> {
        if !self.images.contains_key(path) {
            let bytes = self.loader.bytes_of(path);
            let decoded = bytes.and_then(|bytes| self.take_room(0).and_then(|()| decode(&bytes)));
            match &decoded {
                Ok(image) => self.bytes += image.rgba.len(),
                Err(_) if !disk::exists(path) => drop(self.missing.insert(format!("`{}`", files::name_of(path)))),
                Err(error) => drop(self.problems.insert(format!(
                    "`{}` is not drawn: {}",
                    files::name_of(path),
                    error.to_string().replace('\n', ". ")
                ))),
            }
            self.images.insert(path.clone(), decoded.ok());
        }
        self.images[path].clone()
    }

    fn take_room(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes += bytes;
        if self.bytes <= MAX_BYTES {
            return Ok(());
        }
        Err(Error::new(format!("the map's art is past the limit of {} MiB of pixels", MAX_BYTES >> 20))
            .help("Use smaller images."))
    }

    fn cut(&mut self, image: &Image, cutout: &Cutout) -> Option<Image> {
        let [left, top, width, height] = rectangle_of(cutout.region, image.size);
        let [width, height] =
            [width.min(image.size[0].saturating_sub(left)), height.min(image.size[1].saturating_sub(top))];
        if width == 0 || height == 0 || self.take_room(width * height * 4).is_err() {
            self.problems.insert(format!(
                "A tile that lies outside `{}`, or is past the limit of art, is not drawn.",
                files::name_of(&cutout.file)
            ));
            return None;
        }
        let rows = image.rgba.as_chunks::<4>().0.chunks(image.size[0]).skip(top).take(height);
        let keyed =
            |pixel: &[u8; 4]| if cutout.color_key.is_some_and(|key| key == pixel[..3]) { [0; 4] } else { *pixel };
        let rgba: Vec<u8> = rows.flat_map(|row| &row[left..left + width]).flat_map(keyed).collect();
        Some(Image::from_rgba(width, height, &rgba))
    }

    /// The pages, and the place of each piece. It tells the loader what could not be read.
    pub fn finish(self) -> (Vec<Image>, Vec<(usize, [usize; 4])>) {
        if !self.missing.is_empty() {
            let (count, names) = (words::counted(self.missing.len(), "image"), words::listed(&self.missing));
            self.loader.warn(format!("The map is drawn without {count} that cannot be found: {names}."));
        }
        self.problems.iter().for_each(|problem| self.loader.warn(problem));
        pack(&self.pieces)
    }
}

fn decode(bytes: &[u8]) -> Result<Image, Error> {
    if bytes.starts_with(b"\x89PNG") {
        return Image::from_png(bytes);
    }
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(|_| Error::new("it is neither PNG nor JPEG").help("Export it as PNG."))?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    Image::check_size([width, height])?;
    let rgba = decoder.decode().map_err(Error::new)?;
    (rgba.len() == width * height * 4)
        .then(|| Image::from_rgba(width, height, &rgba))
        .ok_or_else(|| Error::new("its colours cannot be read").help("Export it as PNG."))
}

fn rectangle_of(region: Region, [image_width, image_height]: [usize; 2]) -> [usize; 4] {
    match region {
        Region::Whole => [0, 0, image_width, image_height],
        Region::Rectangle(sides) => sides.map(|side| side as usize),
        Region::OfSheet { id, size, margin, spacing } => {
            let [id, width, height, margin, spacing] = [id, size[0], size[1], margin, spacing].map(u64::from);
            let columns = ((image_width as u64 + spacing).saturating_sub(margin) / (width + spacing).max(1)).max(1);
            let at = |index: u64, side: u64| margin.saturating_add(index.saturating_mul(side + spacing));
            [at(id % columns, width), at(id / columns, height), width, height]
                .map(|side| side.min(u32::MAX.into()) as usize)
        }
    }
}

/// The small pieces go on shelves, the tallest first. The large ones come last, since they change least often.
fn pack(pieces: &[Image]) -> (Vec<Image>, Vec<(usize, [usize; 4])>) {
    let (mut small, large): (Vec<_>, Vec<_>) =
        (0..pieces.len()).partition(|index| pieces[*index].size.iter().all(|side| *side <= LARGEST_SHARED));
    small.sort_by_key(|index| (std::cmp::Reverse(pieces[*index].size[1]), pieces[*index].fingerprint));
    let mut places = vec![(0, [0; 4]); pieces.len()];
    let (mut page, mut left, mut top, mut bottom) = (0, 0, 0, 0);
    for &index in &small {
        let [width, height] = pieces[index].size;
        if left + width + 2 > PAGE_SIDE {
            (left, top) = (0, bottom);
        }
        if top + height + 2 > PAGE_SIDE {
            (page, left, top, bottom) = (page + 1, 0, 0, 0);
        }
        places[index] = (page, [left + 1, top + 1, width, height]);
        left += width + 2;
        bottom = bottom.max(top + height + 2);
    }
    let shelves = small.chunk_by(|a, b| places[*a].0 == places[*b].0);
    let mut pages: Vec<_> =
        shelves.map(|indices| paint_page(indices.iter().map(|index| (&pieces[*index], places[*index].1)))).collect();
    for index in large {
        let [width, height] = pieces[index].size;
        places[index] = (pages.len(), [0, 0, width, height]);
        pages.push(pieces[index].clone());
    }
    (pages, places)
}

/// Each piece has its edge repeated around it, so that no neighbour shows in its seams.
fn paint_page<'a>(pieces: impl Iterator<Item = (&'a Image, [usize; 4])> + Clone) -> Image {
    let reach = |axis: usize| pieces.clone().map(|(_, place)| place[axis] + place[axis + 2] + 1).max().unwrap_or(1);
    let (page_width, page_height) = (reach(0), reach(1));
    let mut page = vec![[0; 4]; page_width * page_height];
    for (piece, [left, top, width, height]) in pieces {
        let pixels = piece.rgba.as_chunks::<4>().0;
        for (y, x) in (top - 1..=top + height).flat_map(|y| (left - 1..=left + width).map(move |x| (y, x))) {
            page[y * page_width + x] =
                pixels[(y.clamp(top, top + height - 1) - top) * width + x.clamp(left, left + width - 1) - left];
        }
    }
    Image::from_rgba(page_width, page_height, page.as_flattened())
}
