//! Prints saved pages as the model that finds their content sees them, one line of JSON for each.
//! `reader/model/train.py` trains the model on that.

#![expect(clippy::print_stdout, reason = "its output is its purpose")]

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let url = "https://example.org/".parse()?;
    for folder in std::env::args().skip(1) {
        let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<std::io::Result<Vec<PathBuf>>>()?;
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == "html")
        });
        paths.sort();
        for path in paths {
            let html = fs::read(&path)?;
            let mut page = json!(errand_reader::examples(
                &String::from_utf8_lossy(&html),
                &url
            )?);
            page["content"] = fs::read_to_string(path.with_extension("txt"))?.into();
            println!("{page}");
        }
    }
    Ok(())
}
