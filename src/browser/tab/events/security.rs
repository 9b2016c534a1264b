//! Lets a test site have a certificate of its own making.

use super::TabEvent;
use crate::browser::Tab;
use crate::browser::cdp::security::{
    CertificateAction, Disable, Enable, HandleCertificateError, SetOverrideCertificateErrors,
};
use crate::guard::address::Endpoint;

/// Call it before a page is requested. On any other site Chromium judges alone, since a certificate
/// that Errand turns down leaves no error page to tell the cause.
pub(super) fn prepare_for_page(tab: &Tab, endpoint: &Endpoint) {
    let is_test_site = tab.shared.session.rules.borrow().is_test_site(endpoint);
    if std::mem::replace(&mut tab.state.lock().judges_certificates, is_test_site) == is_test_site {
        return;
    }
    if is_test_site {
        tab.channel.send(Enable {});
        tab.channel
            .send(SetOverrideCertificateErrors { r#override: true });
    } else {
        tab.channel.send(Disable {});
    }
}

pub(super) fn judge_certificate(tab: &Tab, event: &TabEvent<'_>) {
    let address = event.text("/requestURL").replacen("wss:", "https:", 1);
    let rules = tab.shared.session.rules.borrow();
    let action = match Endpoint::at(&address) {
        Some(endpoint) if rules.is_test_site(&endpoint) => CertificateAction::Continue,
        _ => CertificateAction::Cancel,
    };
    tab.channel.send(HandleCertificateError {
        event_id: event.number("/eventId"),
        action,
    });
}
