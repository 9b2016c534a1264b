//! `web_media`, against stand-ins for Wikipedia and YouTube.

use serde_json::{Value, json};

use super::agent_with;
use crate::support::{Site, json, searxng};

const SEQUEL_VIDEO: &str = "AAAAAAAAAAA";
const RIGHT_VIDEO: &str = "BBBBBBBBBBB";

fn page(title: &str, description: &str) -> Value {
    let picture = format!("https://pictures.example/{}.jpg", title.replace(' ', "_"));
    json!({
        "title": title,
        "description": description,
        "fullurl": "https://wiki.example/page",
        "pageimage": "a.jpg",
        "thumbnail": {"source": picture},
    })
}

/// Wikipedia's pages for these search words. With no words, they are the pages that have the names
/// as titles.
fn pages_for(words: &str) -> Vec<Value> {
    let mut disambiguation = page("Mercury", "Topics referred to by the same term; a game");
    disambiguation["pageprops"] = json!({"disambiguation": ""});
    match words {
        "" => vec![
            page("Reedlight", "2019 video game"),
            page("Heron", "Family of birds"),
            disambiguation,
            page("Tide", "Rise and fall of the sea"),
        ],
        "Tide game" => vec![
            page("Tide II", "2021 video game"),
            page("Tide (video game)", "2018 video game"),
        ],
        "Mercury game" => vec![
            page("Mercury (2001 video game)", ""),
            page("Mercury (board game)", ""),
        ],
        _ => vec![page("Heron", "Family of birds")],
    }
}

fn wikipedia_and_youtube() -> Site {
    Site::new(|request| {
        let answer = match request.path.as_str() {
            "/oembed" if request.query.contains(SEQUEL_VIDEO) => {
                json!({"title": "Reedlight 2 trailer"})
            }
            "/oembed" => json!({"title": "Reedlight - launch trailer"}),
            _ => json!({"query": {"pages": pages_for(&request.field("gsrsearch"))}}),
        };
        json(200, answer)
    })
}

#[test]
fn a_right_match_gets_its_picture_and_video_and_a_namesake_gets_none() {
    let services = wikipedia_and_youtube();
    let shop = Site::of(&[(
        "/",
        "<meta property=og:image content='/covers/moss.jpg'><p>A game.",
    )]);
    let watch = |id: &str| format!("https://www.youtube.com/watch?v={id}");
    let provider = searxng(vec![
        ("Moss Road, the game".into(), shop.url("/")),
        ("Video".into(), watch(SEQUEL_VIDEO)),
        ("Video".into(), watch(RIGHT_VIDEO)),
    ]);
    let settings = format!(
        "media.wikipedia = '{0}'\nmedia.youtube = '{0}'\nmedia.contact = 'ada@example.org'\n",
        services.url("")
    );
    let (agent, _home) =
        agent_with(&(settings + &provider.as_provider("searxng") + &shop.allowed()));

    let names = ["Reedlight", "Heron", "Mercury", "Tide", "Moss Road"];
    let arguments = json!({"names": names, "kind": "Game", "video": true});
    agent
        .call("web_media", arguments)
        .says("Found pictures for 3 of 5")
        .holds(&format!(
            "Reedlight: https://pictures.example/Reedlight.jpg from https://wiki.example/page; \
             video {}",
            watch(RIGHT_VIDEO)
        ))
        .holds("Heron: no sure picture; no sure video")
        .holds("Mercury: no sure picture")
        .holds("Tide: https://pictures.example/Tide_(video_game).jpg")
        .holds(&format!("Moss Road: {}", shop.url("/covers/moss.jpg")));

    let requests = services.requests("/w/api.php");
    assert!(!requests.is_empty());
    for request in requests {
        assert!(request.header("user-agent").ends_with("(ada@example.org)"));
    }
}

#[test]
fn wikipedia_is_left_alone_once_it_says_so() {
    let wikipedia = Site::new(|_| json(429, Value::Null));
    let (agent, _home) = agent_with(&format!("media.wikipedia = '{}'", wikipedia.url("")));
    agent
        .call("web_media", json!({"names": ["Otter"]}))
        .fails("HTTP 429");
    agent
        .call("web_media", json!({"names": ["Otter"]}))
        .fails("rate limit");
    assert_eq!(wikipedia.requests("/w/api.php").len(), 1);
}
