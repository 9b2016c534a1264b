/* Linux maps a program in large pieces. With the code that browsing does not run set apart, a bridge or a hub without a
   window maps fewer of them. A name that matches nothing does no harm. */
SECTIONS {
  .text.window : {
    *(.text.*errand2ui* .text.*errand..ui..* .text.*iced* .text.*wgpu* .text.*naga* .text.*winit* .text.*wayland*)
    *(.text.*skia* .text.*skrifa* .text.*swash* .text.*harfrust* .text.*font* .text.*cosmic_text* .text.*smithay*)
    *(.text.*zbus* .text.*zvariant* .text.*x11* .text.*xcap* .text.*ksni* .text.*secret_service* .text.*image*)
  }
  .text.web : {
    *(.text.*errand4read* .text.*errand6search* .text.*3psl* .text.*html5ever* .text.*dom_* .text.*pdfboss*)
    *(.text.*reqwest* .text.*rustls* .text.*2h2* .text.*axum* .text.*agent_client_protocol*)
  }
} INSERT AFTER .text;
