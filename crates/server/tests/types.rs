//! The web board's types are generated from the Rust ones.

#[test]
fn the_typescript_types_are_fresh_from_the_code() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/src/api/types.ts");
    if std::env::var_os("DOSTUFF_CODEGEN").is_some() {
        std::fs::write(path, dostuff_server::typescript()).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        committed == dostuff_server::typescript(),
        "web/src/api/types.ts is stale; run `cargo xtask codegen`"
    );
}
