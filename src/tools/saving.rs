//! The `save` argument, which several tools have.

use super::arguments::trimmed;
use super::{Call, Result};
use crate::store::saved_files::Place;
use crate::store::table_file::Added;
use crate::table::Table;

/// A page's text is never saved under a name that a spreadsheet or a shell would run.
pub const TEXT_KINDS: &[&str] = &["txt", "md", "log"];

impl Call {
    /// Checks the name before the work is done. `kinds` are the extensions that fit.
    pub async fn place_to_save(
        &self,
        typed: Option<&str>,
        kinds: &'static [&'static str],
    ) -> Result<Option<Place>> {
        let Some(typed) = trimmed(typed).map(String::from) else {
            return Ok(None);
        };
        let files = self.hub.saved_files(self.session)?;
        let check = move || files.lock().place(&typed, kinds);
        Ok(Some(tokio::task::spawn_blocking(check).await??))
    }

    /// The bytes must hold no secret.
    pub async fn save(&mut self, place: &Place, bytes: Vec<u8>) -> Result<()> {
        let files = self.hub.saved_files(self.session)?;
        let own = place.clone();
        tokio::task::spawn_blocking(move || files.lock().write(&own, &bytes)).await??;
        self.recorder.note_saved(place.path.clone());
        Ok(())
    }

    pub async fn save_text(&mut self, place: &Place, text: String) -> Result<()> {
        let secrets = self.hub.secrets(self.session)?;
        let text = tokio::task::spawn_blocking(move || secrets.redact(&text).to_string()).await?;
        let lines = text.lines().count();
        let characters = text.chars().count();
        self.save(place, (text + "\n").into()).await?;
        let name = &place.name;
        self.reply.line(format!(
            "Saved {name}: {lines} lines, {characters} characters."
        ));
        Ok(())
    }

    /// The table must hold no secret.
    pub async fn save_table(&mut self, place: &Place, table: Table) -> Result<Added> {
        let files = self.hub.saved_files(self.session)?;
        let own = place.clone();
        let added =
            tokio::task::spawn_blocking(move || files.lock().add_table(&own, table)).await??;
        self.recorder.note_saved(place.path.clone());
        Ok(added)
    }
}
