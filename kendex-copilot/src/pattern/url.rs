//! The URL patterns of `--allow-url`, `allowedUrls` and `Domain(…)` (cases/permissions/urls).

use url::Url;

/// A scheme, a host and a port, and perhaps a path.
pub(crate) struct UrlPattern {
    url: Url,
    /// For `*.example.com`, which covers `example.com` too.
    with_subdomains: bool,
    /// For a path that ends in `/*`.
    with_subpaths: bool,
}

impl UrlPattern {
    /// None for a text that is no URL. One without a scheme means `https`.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let (scheme, address) = text.trim().split_once("://").unwrap_or(("https", text.trim()));
        let without_subdomains = address.strip_prefix("*.");
        let address = without_subdomains.unwrap_or(address);
        let without_subpaths = address.strip_suffix("/*");
        Some(Self {
            url: Url::parse(&format!("{scheme}://{}", without_subpaths.unwrap_or(address))).ok()?,
            with_subdomains: without_subdomains.is_some(),
            with_subpaths: without_subpaths.is_some(),
        })
    }

    pub(crate) fn matches(&self, url: &Url) -> bool {
        let is_same_service = url.scheme() == self.url.scheme() && url.port() == self.url.port();
        is_same_service && self.matches_host(url.host_str().unwrap_or_default()) && self.matches_path(url.path())
    }

    pub(crate) fn matches_host(&self, host: &str) -> bool {
        let subdomain = host.strip_suffix(self.url.host_str().unwrap_or_default());
        subdomain.is_some_and(|subdomain| subdomain.is_empty() || (self.with_subdomains && subdomain.ends_with('.')))
    }

    /// A pattern without a path covers every path, and one with a path covers only that one.
    fn matches_path(&self, path: &str) -> bool {
        let own = self.url.path().trim_end_matches('/');
        let rest = path.trim_end_matches('/').strip_prefix(own);
        own.is_empty() || rest.is_some_and(|rest| rest.is_empty() || (self.with_subpaths && rest.starts_with('/')))
    }
}
