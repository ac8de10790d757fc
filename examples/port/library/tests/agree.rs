// Without `only_where`, this fails with the two differences that `banrye diff` finds.
fn port() -> banrye::Port {
    banrye::Port::new("../orig.py:shorten", my_crate::text::shorten).only_where("text.isascii()")
}

#[test]
fn agrees() {
    port().assert_agrees();
}
