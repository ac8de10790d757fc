pub fn shorten(text: &str, most: usize) -> String {
    match text.len() <= most {
        true => text.into(),
        false => format!("{}~", &text[..most]),
    }
}
