//! The system's voice.

use crate::{SYSTEM, System};

/// Commands that speak the UTF-8 text on their stdin, best first.
pub const COMMANDS: &[&[&str]] = match SYSTEM {
    System::MacOs => &[&["/usr/bin/say"]],
    System::Linux => &[&["espeak-ng", "--stdin"], &["espeak", "--stdin"]],
    System::Windows => &[&[
        "powershell",
        "-NoProfile",
        "-Command",
        "Add-Type -AssemblyName System.Speech; $text = [IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd(); \
         [Speech.Synthesis.SpeechSynthesizer]::new().Speak($text)",
    ]],
};
