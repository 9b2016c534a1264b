//! Whether a press sends, posts, publishes or deletes something.

use super::Gesture;
use super::label::Label;
use super::receiver::Receiver;
use super::vocabulary::List;
use crate::guard::fields::Field;
use crate::guard::words::Plain;

const SEARCH_WORDS: [&str; 14] = [
    "search",
    "q",
    "query",
    "find",
    "suche",
    "suchen",
    "rechercher",
    "buscar",
    "cerca",
    "zoeken",
    "pesquisar",
    "検索",
    "搜索",
    "검색",
];

pub fn sends(receiver: &Receiver, gesture: Gesture) -> bool {
    if matches!(gesture, Gesture::Leave | Gesture::Arrow) || is_search(receiver) {
        return false;
    }
    let holds_a_message = |field: &Field| field.kind == "textarea" && !field.value.is_empty();
    let posts_a_message = receiver.enters_field && receiver.fields.iter().any(holds_a_message);
    receiver.submits || posts_a_message || (receiver.role != "link" && says_that_it_sends(receiver))
}

pub fn is_search(receiver: &Receiver) -> bool {
    if receiver.searches && !receiver.posts {
        return true;
    }

    // Weaker signs count only if the control does not say that it sends something.
    let own_fields = match &receiver.own_field {
        Some(field) => std::slice::from_ref(field),
        None if receiver.submits || receiver.enters_field => &receiver.fields,
        None => &[],
    };
    let has_only_a_search_field = match own_fields {
        [field] => field.kind == "search" || speaks_of_searching(&field.hints),
        _ => false,
    };
    let is_a_search_button =
        !receiver.posts && receiver.names.iter().any(|name| speaks_of_searching(name));
    (receiver.searches || has_only_a_search_field || is_a_search_button)
        && !says_that_it_sends(receiver)
}

fn says_that_it_sends(receiver: &Receiver) -> bool {
    let is_switch = matches!(receiver.role.as_str(), "slider" | "switch");
    !is_switch && Label::of(receiver, Gesture::Press).says(List::Sends)
}

fn speaks_of_searching(text: &str) -> bool {
    Plain::new(text)
        .words()
        .any(|word| SEARCH_WORDS.contains(&word))
}
