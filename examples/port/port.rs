pub fn bucket(value: i32, width: i32) -> i32 {
    value / width
}
