//! The DevTools protocol over a WebSocket, which is how the person's own browser offers it.

use std::thread;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::{Channel, Event};

impl Channel {
    /// The socket closes with the channel, or when nothing has come over it for `idle_limit`.
    pub fn over_web_socket(
        socket: WebSocketStream<TcpStream>,
        idle_limit: Duration,
        listener: impl Fn(&Self, Option<Event<'_>>) + Send + 'static,
    ) -> Self {
        let (root, queue) = Self::with_queue();
        let (mut writer, mut reader) = socket.split();

        // The queue blocks whoever waits on it, so it gets a thread.
        let runtime = tokio::runtime::Handle::current();
        thread::spawn(move || {
            for message in queue {
                if runtime.block_on(writer.send(message.into())).is_err() {
                    return;
                }
            }
            let _ = runtime.block_on(writer.close());
        });

        let channel = root.clone();
        tokio::spawn(async move {
            while let Ok(Some(Ok(message))) = timeout(idle_limit, reader.next()).await {
                if let Message::Text(text) = message {
                    channel.receive(&text, &listener);
                }
            }
            channel.end();
        });
        root
    }
}
