//! Draws a Markdown document, with a chip for each citation.

mod blocks;
mod inlines;
mod sources;
mod tables;

use std::sync::Arc;

use iced::{Task, Theme};

use super::commands;
use super::pictures::{Picture, Pictures};
use crate::hub::Hub;
use crate::markdown::Block;

#[derive(Debug, Clone)]
pub enum Message {
    Open(String),
    Copy(String),
}

/// What is needed to draw a document, besides the document.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pictures: &'a Pictures,
    /// A span of text takes a colour rather than a style function, so the theme must be known here.
    theme: &'a Theme,
    list_depth: usize,
}

impl<'a> Viewer<'a> {
    pub fn new(pictures: &'a Pictures, theme: &'a Theme) -> Self {
        Self {
            pictures,
            theme,
            list_depth: 0,
        }
    }
}

pub fn update<T>(message: Message, hub: &Arc<Hub>) -> Task<T> {
    match message {
        Message::Open(address) => {
            commands::open_link(hub, &address);
            Task::none()
        }
        Message::Copy(text) => iced::clipboard::write(text),
    }
}

/// Lists the pictures that are needed to draw these blocks.
pub fn pictures_in(blocks: &[Block]) -> Vec<Picture> {
    let of_block = |block: &Block| match block {
        Block::Picture { address, .. } => vec![Picture::Web(address.clone())],
        Block::Quote { blocks } => pictures_in(blocks),
        Block::List { items, .. } => items.iter().flat_map(|item| pictures_in(item)).collect(),
        _ => Vec::new(),
    };
    blocks.iter().flat_map(of_block).collect()
}
