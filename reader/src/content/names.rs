//! What a page calls its parts: by their tags, roles, classes and ids.

use dom_query::Element;

/// What a part of a page may be for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Name {
    Main,
    Article,
    Content,
    Description,
    Post,
    Comment,
    Review,
    Author,
    Profile,
    Date,
    Title,
    Product,
    Price,
    Entry,
    List,
    Section,
    Question,
    Menu,
    Header,
    Footer,
    Sidebar,
    Related,
    Advert,
    Sharing,
    Popup,
    Consent,
    Form,
    Filter,
    Control,
    Cart,
    Slider,
    Caption,
    Meta,
    Hidden,
}

use Name::*;

pub const ALL: [Name; 34] = [
    Main,
    Article,
    Content,
    Description,
    Post,
    Comment,
    Review,
    Author,
    Profile,
    Date,
    Title,
    Product,
    Price,
    Entry,
    List,
    Section,
    Question,
    Menu,
    Header,
    Footer,
    Sidebar,
    Related,
    Advert,
    Sharing,
    Popup,
    Consent,
    Form,
    Filter,
    Control,
    Cart,
    Slider,
    Caption,
    Meta,
    Hidden,
];

/// What stands on every page of a site.
pub const FRAME: [Name; 5] = [Menu, Header, Footer, Popup, Consent];
/// What stands beside or amid the content, and is no part of it.
pub const CLUTTER: [Name; 10] = [
    Menu, Footer, Popup, Consent, Sidebar, Related, Advert, Sharing, Filter, Comment,
];

/// A set of names.
#[derive(Clone, Copy, Default)]
pub struct Names(u64);

impl Names {
    pub fn of(element: &Element) -> Self {
        let tag = &*element.name.local;
        let mut names = Self::default();
        names.add(name_of_tag(tag));
        for attribute in &element.attrs {
            let value = &*attribute.value;
            match &*attribute.name.local {
                // A section's id is made from its heading, which may be about cookies or authors.
                "id" if tag == "section" || tag.len() == 2 && tag.starts_with('h') => {}
                "class" | "id" | "role" | "itemprop" | "data-testid" | "slot" => {
                    names.add_words(value)
                }
                "aria-hidden" if value == "true" => names.add(Some(Hidden)),
                _ => {}
            }
        }
        if tag.contains('-') {
            names.add_words(tag);
        }
        names
    }

    pub fn has(self, name: Name) -> bool {
        self.0 & (1 << name as u8) != 0
    }

    pub fn has_any(self, names: &[Name]) -> bool {
        names.iter().any(|name| self.has(*name))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn add(&mut self, name: Option<Name>) {
        if let Some(name) = name {
            self.0 |= 1 << name as u8;
        }
    }

    /// Words are parted by anything but letters, and by a capital as in `relatedPosts`.
    fn add_words(&mut self, value: &str) {
        let mut word = Vec::with_capacity(24);
        let mut follows_a_small_letter = false;
        for byte in value.bytes().chain([b' ']) {
            let ends_a_word = !byte.is_ascii_alphabetic()
                || (byte.is_ascii_uppercase() && follows_a_small_letter);
            if ends_a_word {
                if word.len() > 1 {
                    self.add(name_of_word(word.strip_suffix(b"s").unwrap_or(&word)));
                }
                word.clear();
            }
            if byte.is_ascii_alphabetic() {
                word.push(byte.to_ascii_lowercase());
            }
            follows_a_small_letter = byte.is_ascii_lowercase();
        }
    }
}

fn name_of_tag(tag: &str) -> Option<Name> {
    Some(match tag {
        "main" => Main,
        "article" => Article,
        "section" => Section,
        "details" => Question,
        "nav" | "menu" => Menu,
        "header" => Header,
        "footer" => Footer,
        "aside" => Sidebar,
        "form" | "fieldset" | "label" => Form,
        "button" => Control,
        "time" => Date,
        "figcaption" => Caption,
        _ => return None,
    })
}

/// The word is in lower case and has lost a last `s`.
#[rustfmt::skip]
fn name_of_word(word: &[u8]) -> Option<Name> {
    Some(match word {
        b"main" | b"maincontent" => Main,
        b"article" | b"story" | b"hentry" | b"doc" | b"document" | b"documentation" => Article,
        b"content" | b"body" | b"prose" | b"markdown" | b"rte" | b"richtext" | b"rich" | b"wysiwyg"
        | b"editor" | b"copy" => Content,
        b"description" | b"desc" | b"summary" | b"excerpt" | b"intro" | b"overview" | b"detail"
        | b"spec" | b"specification" | b"feature" | b"seo" => Description,
        b"post" | b"message" | b"postbody" | b"postcontent" | b"postbit" | b"answer" | b"thread"
        | b"topic" | b"cooked" | b"usertext" => Post,
        b"comment" | b"commentlist" | b"disqu" | b"respond" | b"replie" => Comment,
        b"review" | b"testimonial" | b"rating" | b"star" => Review,
        b"author" | b"username" | b"byline" | b"creator" | b"poster" => Author,
        b"user" | b"profile" | b"avatar" | b"bio" | b"signature" | b"sig" | b"userinfo"
        | b"postprofile" | b"badge" | b"rank" | b"stat" | b"extra" => Profile,
        b"date" | b"time" | b"timestamp" | b"dateline" | b"published" | b"postdate" => Date,
        b"title" | b"heading" | b"headline" | b"name" => Title,
        b"product" | b"pdp" => Product,
        b"price" | b"pricing" | b"money" => Price,
        b"card" | b"item" | b"tile" | b"teaser" | b"entry" | b"result" => Entry,
        b"list" | b"grid" | b"listing" | b"collection" | b"feed" | b"archive" | b"category" => List,
        b"section" | b"hero" => Section,
        b"faq" | b"accordion" | b"tab" | b"tabpanel" | b"question" | b"collapse" | b"collapsible" => Question,
        b"nav" | b"navbar" | b"navigation" | b"menu" | b"submenu" | b"menuitem" | b"megamenu"
        | b"breadcrumb" | b"navbox" | b"toc" | b"pagination" | b"pager" | b"skip" => Menu,
        b"header" | b"masthead" | b"topbar" | b"banner" | b"announcement" => Header,
        b"footer" | b"contentinfo" | b"copyright" | b"colophon" | b"legal" | b"disclaimer" => Footer,
        b"sidebar" | b"aside" | b"complementary" | b"side" | b"rail" => Sidebar,
        b"related" | b"recommended" | b"recommendation" | b"similar" | b"popular" | b"trending"
        | b"recent" | b"recently" | b"upsell" | b"suggested" | b"latest" | b"also" | b"next"
        | b"prev" | b"previou" => Related,
        b"ad" | b"advert" | b"advertisement" | b"sponsor" | b"sponsored" | b"promo" | b"cta"
        | b"newsletter" | b"subscribe" | b"subscription" | b"signup" => Advert,
        b"share" | b"sharing" | b"social" | b"follow" => Sharing,
        b"modal" | b"dialog" | b"popup" | b"drawer" | b"tooltip"
        | b"dropdown" | b"popover" | b"offcanva" => Popup,
        b"cookie" | b"consent" | b"gdpr" | b"onetrust" | b"cookiebot" => Consent,
        b"form" | b"search" | b"login" | b"contact" | b"field" | b"input" => Form,
        b"filter" | b"facet" | b"sort" | b"refinement" => Filter,
        b"button" | b"btn" | b"action" | b"control" | b"toolbar" | b"vote" | b"reaction" | b"like"
        | b"feedback" | b"edit" => Control,
        b"cart" | b"minicart" | b"shipping" | b"delivery" | b"variant" | b"swatch" | b"option"
        | b"quantity" | b"wishlist" => Cart,
        b"slider" | b"carousel" | b"swiper" | b"slick" | b"slide" | b"gallery" | b"slideshow" => Slider,
        b"caption" | b"cutline" | b"credit" => Caption,
        b"meta" | b"tag" | b"info" | b"count" | b"label" => Meta,
        b"hidden" | b"hide" | b"mobile" | b"none" | b"print" | b"noprint" => Hidden,
        _ => return None,
    })
}
