//! A product's price and details from its structured data. Many shops draw them only by script.

use dom_query::{Document as Dom, NodeRef};
use serde_json::Value;

use super::metadata::first_attribute;
use crate::text::{shorten, squeeze};

const HEADING: &str = "From the page's structured data:";
/// No person sees this data, so each value is kept short.
const LONGEST_VALUE: usize = 120;
const LONGEST_DESCRIPTION: usize = 1_500;
const MOST_OFFERS: usize = 20;
const MOST_PROPERTIES: usize = 20;
/// A description is added only to a page that shows less text than this.
const THIN_PAGE: usize = 400;
const DETAILS: [(&str, &str); 7] = [
    ("brand", "Brand"),
    ("model", "Model"),
    ("sku", "SKU"),
    ("gtin13", "GTIN"),
    ("color", "Colour"),
    ("material", "Material"),
    ("weight", "Weight"),
];

#[derive(Default)]
pub struct Product {
    facts: Vec<String>,
    description: Option<String>,
}

impl Product {
    /// It has no facts unless the page is about one product.
    pub fn of(page: &Dom) -> Self {
        let scripts = page.select("script[type='application/ld+json']");
        // Line ends inside strings are a common fault, and mean nothing outside them.
        let parse = |script: &NodeRef<'_>| {
            serde_json::from_str(&script.text().replace(['\n', '\r', '\t'], " ")).ok()
        };
        let data: Vec<Value> = scripts.nodes().iter().filter_map(parse).collect();
        let products: Vec<_> = data
            .iter()
            .flat_map(subjects)
            .filter(|thing| is_a_product(thing))
            .collect();

        // A shop and its plug-ins each describe the same product.
        let mut names = products.iter().filter_map(|product| text(&product["name"]));
        let first_name = names.next();
        if names.any(|name| Some(name) != first_name) {
            return Self::default();
        }
        let with_offers = products.iter().find(|product| !offers(product).is_empty());
        match with_offers.or(products.first()) {
            Some(product) => Self::from_json(
                product,
                offers(product)
                    .is_empty()
                    .then(|| price_in_tags(page))
                    .flatten(),
            ),
            None => Self {
                facts: Vec::from_iter(price_in_tags(page)),
                description: None,
            },
        }
    }

    fn from_json(product: &Value, other_price: Option<String>) -> Self {
        let mut facts = offers(product);
        facts.extend(other_price);
        facts.extend(rating(&product["aggregateRating"]));
        for (key, label) in DETAILS {
            facts.extend(text(&product[key]).map(|value| format!("{label}: {value}")));
        }
        for property in each(&product["additionalProperty"])
            .iter()
            .take(MOST_PROPERTIES)
        {
            let pair = text(&property["name"]).zip(quantity(property));
            facts.extend(pair.map(|(name, value)| format!("{name}: {value}")));
        }
        // A description may be markup.
        let description = product["description"].as_str().map(|markup| {
            let markup = shorten(markup, LONGEST_DESCRIPTION);
            squeeze(&Dom::fragment(markup).formatted_text())
        });
        Self { facts, description }
    }

    /// Adds the facts after the content, as what they are.
    pub fn append_to(self, body: &NodeRef<'_>) {
        let is_thin = !crate::markup::is_longer_than(body, THIN_PAGE);
        let description = self.description.filter(|text| is_thin && !text.is_empty());
        if self.facts.is_empty() && description.is_none() {
            return;
        }
        let element = |tag: &str, text: &str| {
            let element = body.tree.new_element(tag);
            element.set_text(text);
            element
        };
        let list = body.tree.new_element("ul");
        for fact in self.facts.iter().chain(&description) {
            list.append_child(&element("li", fact));
        }
        body.append_child(&element("p", HEADING));
        body.append_child(&list);
    }
}

/// One value may stand for a list of one.
fn each(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// The things that a script is about, as opposed to those that it only mentions.
fn subjects(data: &Value) -> Vec<&Value> {
    let top = each(data)
        .iter()
        .flat_map(|thing| std::iter::once(thing).chain(each(&thing["@graph"])));
    top.flat_map(|thing| [thing, &thing["mainEntity"]])
        .collect()
}

fn is_a_product(thing: &Value) -> bool {
    let mut types = each(&thing["@type"]).iter().filter_map(Value::as_str);
    types.any(|name| matches!(last_part(name), "Product" | "ProductGroup"))
}

/// `https://schema.org/InStock` may also be written `InStock`.
fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn text(value: &Value) -> Option<String> {
    let text = match each(value).first()? {
        Value::String(text) => shorten(&squeeze(text), LONGEST_VALUE),
        Value::Number(number) => number.to_string(),
        thing @ Value::Object(_) => return text(&thing["name"]).or_else(|| quantity(thing)),
        _ => return None,
    };
    (!text.is_empty()).then_some(text)
}

fn quantity(thing: &Value) -> Option<String> {
    let unit = text(&thing["unitText"]).or_else(|| text(&thing["unitCode"]));
    Some(squeeze(&format!(
        "{} {}",
        text(&thing["value"])?,
        unit.unwrap_or_default()
    )))
}

/// A line for each different price. Variants that cost the same and are all in stock share one.
fn offers(product: &Value) -> Vec<String> {
    let mut offers: Vec<(String, Option<String>)> = Vec::new();
    for variant in std::iter::once(product).chain(each(&product["hasVariant"])) {
        for offer in each(&variant["offers"]) {
            let name = text(&offer["name"])
                .or_else(|| text(&variant["name"]).filter(|_| !std::ptr::eq(variant, product)));
            offers.extend(terms(offer).map(|terms| (terms, name)));
        }
    }
    let are_all_alike = offers.iter().all(|(terms, _)| *terms == offers[0].0);
    let count = offers.len();
    let mut lines: Vec<_> = offers
        .into_iter()
        .take(if are_all_alike { 1 } else { MOST_OFFERS })
        .map(|(terms, name)| match name.filter(|_| !are_all_alike) {
            Some(name) => format!("Price of {name}: {terms}"),
            None => format!("Price: {terms}"),
        })
        .collect();
    lines.dedup();
    if !are_all_alike && count > MOST_OFFERS {
        lines.push(format!(
            "{} more offers are not listed.",
            count - MOST_OFFERS
        ));
    }
    lines
}

fn terms(offer: &Value) -> Option<String> {
    // A specification with a type is a list price or a former one.
    let mut specifications = each(&offer["priceSpecification"]).iter();
    let specified = specifications
        .find(|price| price["priceType"].is_null())
        .unwrap_or(offer);
    let field = |name: &str| text(&offer[name]).or_else(|| text(&specified[name]));
    let price = match (field("price"), field("lowPrice"), field("highPrice")) {
        (_, Some(low), Some(high)) if low != high => format!("{low} to {high}"),
        (Some(price), ..) | (_, Some(price), Some(_)) => price,
        (None, Some(low), None) => format!("from {low}"),
        (None, None, _) => return None,
    };
    let price = squeeze(&format!(
        "{price} {}",
        field("priceCurrency").unwrap_or_default()
    ));
    Some(match field("availability") {
        Some(availability) => format!("{price}, {}", in_words(last_part(&availability))),
        None => price,
    })
}

/// `OutOfStock` becomes "out of stock".
fn in_words(name: &str) -> String {
    let spaced = |letter: char| {
        letter
            .is_uppercase()
            .then_some(' ')
            .into_iter()
            .chain([letter])
    };
    squeeze(&name.chars().flat_map(spaced).collect::<String>()).to_lowercase()
}

fn rating(rating: &Value) -> Option<String> {
    let value = text(&rating["ratingValue"])?;
    let best = text(&rating["bestRating"]).unwrap_or_else(|| "5".into());
    Some(
        match text(&rating["ratingCount"]).or_else(|| text(&rating["reviewCount"])) {
            Some(count) => format!("Rating: {value} of {best}, from {count}"),
            None => format!("Rating: {value} of {best}"),
        },
    )
}

/// The price in Open Graph's tags, or in the microdata of a page with one product.
fn price_in_tags(page: &Dom) -> Option<String> {
    let tags = page.select("[content]");
    let content = |selector: &str| first_attribute(&tags, selector, "content");
    let in_open_graph = || {
        let price = content("meta[property$=':price:amount']")?;
        Some((price, content("meta[property$=':price:currency']")))
    };
    let in_microdata = || {
        let price = content("[itemtype$='/Product'] [itemprop=price]")?;
        let is_alone = page.select("[itemtype$='/Product']").length() == 1;
        is_alone.then(|| {
            (
                price,
                content("[itemtype$='/Product'] [itemprop=priceCurrency]"),
            )
        })
    };
    let (price, currency) = in_open_graph().or_else(in_microdata)?;
    let price = squeeze(&format!("{price} {}", currency.unwrap_or_default()));
    Some(format!("Price: {}", shorten(&price, LONGEST_VALUE)))
}
