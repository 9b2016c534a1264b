use serde_json::{Value, json};

use super::agent_with;
use crate::support::{Site, json, searxng};

fn page(title: &str, description: &str) -> Value {
    let picture = format!("https://pictures.example/{}.jpg", title.replace(' ', "_"));
    json!({"title": title, "description": description, "fullurl": "https://wiki.example/page", "pageimage": "a.jpg", "thumbnail": {"source": picture}})
}

#[test]
fn a_right_match_gets_its_picture_and_video_and_a_namesake_gets_none() {
    let services = Site::new(|request| {
        let mut undecided = page("Mercury", "Topics referred to by the same term; a game");
        undecided["pageprops"] = json!({"disambiguation": ""});
        let pages = match (&*request.path, &*request.field("gsrsearch")) {
            ("/oembed", _) if request.query.contains("AAAAAAAAAAA") => {
                return json(200, json!({"title": "Reedlight 2 trailer"}));
            }
            ("/oembed", _) => return json(200, json!({"title": "Reedlight - launch trailer"})),
            (_, "") => json!([
                page("Reedlight", "2019 video game"),
                page("Heron", "Family of birds"),
                undecided,
                page("Tide", "Rise and fall of the sea")
            ]),
            (_, "Tide game") => {
                json!([
                    page("Tide II", "2021 video game"),
                    page("Tide (video game)", "2018 video game")
                ])
            }
            (_, "Mercury game") => json!([
                page("Mercury (2001 video game)", ""),
                page("Mercury (board game)", "")
            ]),
            _ => json!([page("Heron", "Family of birds")]),
        };
        json(200, json!({"query": {"pages": pages}}))
    });
    let shop = Site::of(&[(
        "/",
        "<meta property=og:image content='/covers/moss.jpg'><p>A game.",
    )]);
    let videos = ["AAAAAAAAAAA", "BBBBBBBBBBB"].map(|id| {
        (
            "Video".to_owned(),
            format!("https://www.youtube.com/watch?v={id}"),
        )
    });
    let provider = searxng(
        [("Moss Road, the game".into(), shop.url("/"))]
            .into_iter()
            .chain(videos)
            .collect(),
    );
    let places = format!(
        "media.wikipedia = '{0}'\nmedia.youtube = '{0}'\nmedia.contact = 'ada@example.org'\n",
        services.url("")
    );
    let (agent, _home) = agent_with(&(places + &provider.as_provider("searxng") + &shop.allowed()));

    agent
        .call("web_media", json!({"names": ["Reedlight", "Heron", "Mercury", "Tide", "Moss Road"], "kind": "Game", "video": true}))
        .says("Found pictures for 3 of 5")
        .holds("Reedlight: https://pictures.example/Reedlight.jpg from https://wiki.example/page; video https://www.youtube.com/watch?v=BBBBBBBBBBB")
        .holds("Heron: no sure picture; no sure video")
        .holds("Mercury: no sure picture")
        .holds("Tide: https://pictures.example/Tide_(video_game).jpg")
        .holds(&format!("Moss Road: {}", shop.url("/covers/moss.jpg")));
    assert!(
        services
            .requests("/w/api.php")
            .iter()
            .all(|request| request.header("user-agent").ends_with("(ada@example.org)"))
    );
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
