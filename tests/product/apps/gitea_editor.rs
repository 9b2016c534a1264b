//! Gitea's file editor, which is Monaco.

use super::gitea::Gitea;

#[test]
#[ignore = "tests/apps installs the app and runs this"]
fn a_file_opens_for_editing() {
    let gitea = Gitea::start();
    let (_home, agent) = gitea.signed_in_agent();
    let address = gitea.server.url("/ada/garden/_edit/main/README.md");
    agent.open(&address).says("Commit Changes");
    assert!(
        gitea
            .get("/repos/ada/garden/raw/README.md")
            .contains("garden")
    );
}
