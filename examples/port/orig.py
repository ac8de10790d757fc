def bucket(value: int, width: int) -> int:
    return value // width


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "~"
