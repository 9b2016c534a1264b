//! Agents that run inside Errand, against a scripted model server.

mod acp;
mod custom;
mod settings;
