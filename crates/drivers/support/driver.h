// Reads a C++ function's arguments from each case of standard input, and writes its result.

#include <unistd.h>

namespace banrye {

// More nodes than this form a cycle.
const size_t MOST_NODES = 1000000;

struct Reader {
    const char *at;

    bool take(const char *text) {
        at += strspn(at, ",:\n");
        bool is_there = !strncmp(at, text, strlen(text));
        at += is_there ? strlen(text) : 0;
        return is_there;
    }

    std::string text() {
        std::string text;
        for (take("\""); *at != '"'; at++) {
            if (*at != '\\') text += *at;
            else if (*++at != 'u') text += *at == 'n' ? '\n' : *at == 't' ? '\t' : *at == 'r' ? '\r' : *at;
            else {
                unsigned code = std::stoul(std::string(at + 1, 4), nullptr, 16);
                int more = (code >= 0x80) + (code >= 0x800);
                text += char((more ? 0xff80 >> more : 0) | code >> 6 * more);
                while (more--) text += char(0x80 | (code >> 6 * more & 0x3f));
                at += 4;
            }
        }
        at++;
        return text;
    }
};

// The driver has a case of this for each struct.
template <class T> struct Fields;

#define BANRYE_HAS(name, member) \
    template <class T, class = void> constexpr bool name = false; \
    template <class T> constexpr bool name<T, std::void_t<member>> = true;
BANRYE_HAS(is_collection, decltype(std::declval<T>().begin()))
BANRYE_HAS(is_growable, decltype(std::declval<T>().clear()))
BANRYE_HAS(is_keyed, typename T::key_type)
BANRYE_HAS(is_map, typename T::mapped_type)
BANRYE_HAS(is_tuple, decltype(std::tuple_size<T>::value))
BANRYE_HAS(is_optional, decltype(std::declval<T>().has_value()))
BANRYE_HAS(is_linked, decltype(std::declval<T>()->next))
#undef BANRYE_HAS

template <class T> T read(Reader &in);
template <class T> std::string show(const T &value);

template <class T> void read_all(Reader &in, T &all) {
    in.take("[");
    if constexpr (is_map<T>) while (!in.take("]")) all.insert(read<std::pair<typename T::key_type, typename T::mapped_type>>(in));
    else if constexpr (is_growable<T>) while (!in.take("]")) all.insert(all.end(), read<typename T::value_type>(in));
    else {
        if constexpr (is_collection<T>) for (auto &item : all) item = read<typename T::value_type>(in);
        else std::apply([&](auto &...item) { ((item = read<std::decay_t<decltype(item)>>(in)), ...); }, all);
        in.take("]");
    }
}

template <class Node> Node *read_nodes(Reader &in) {
    std::vector<Node *> nodes;
    for (auto value : read<std::vector<std::optional<int>>>(in)) nodes.push_back(value ? new Node(*value) : nullptr);
    size_t taken = 1;
    auto child = [&] { return taken < nodes.size() ? nodes[taken++] : nullptr; };
    for (Node *node : nodes) {
        if constexpr (is_linked<Node *>) node->next = child();
        else if (node) node->left = child(), node->right = child();
    }
    return nodes.empty() ? nullptr : nodes[0];
}

template <class T> T read(Reader &in) {
    T value{};
    char *end = nullptr;
    in.take("");
    if constexpr (std::is_same_v<T, bool>) value = in.take("true") || !in.take("false");
    else if constexpr (std::is_same_v<T, char>) value = in.text()[0];
    else if constexpr (std::is_same_v<T, std::string>) value = in.text();
    else if constexpr (std::is_same_v<T, std::string_view>) value = *new std::string(in.text());
    else if constexpr (std::is_floating_point_v<T>) value = strtod(in.at, &end), in.at = end;
    else if constexpr (std::is_integral_v<T>) value = strtoull(in.at, &end, 10), in.at = end;
    else if constexpr (std::is_pointer_v<T>) value = read_nodes<std::remove_pointer_t<T>>(in);
    else if constexpr (is_collection<T> || is_tuple<T>) read_all(in, value);
    else if constexpr (is_optional<T>) {
        if (!in.take("null")) value = read<typename T::value_type>(in);
    } else {
        in.take("{");
        Fields<T>::each(value, [&](const char *, auto &field) { in.text(), field = read<std::decay_t<decltype(field)>>(in); });
        in.take("}");
    }
    return value;
}

inline std::string in_quotes(std::string_view text) {
    std::string out = "\"";
    for (unsigned char letter : text) {
        char escape[8];
        if (letter < ' ') snprintf(escape, sizeof escape, "\\u%04x", letter), out += escape;
        else out.append(letter == '"' || letter == '\\', '\\') += letter;
    }
    return out + '"';
}

template <class Node> std::string show_nodes(Node *first) {
    std::vector<Node *> nodes{first};
    std::vector<std::optional<int>> values;
    for (size_t nth = 0; nth < nodes.size(); nth++) {
        if (nth > MOST_NODES) throw std::length_error("the nodes that were returned form a cycle");
        Node *node = nodes[nth];
        values.push_back(node ? std::optional<int>(node->val) : std::nullopt);
        if constexpr (is_linked<Node *>) nodes.insert(nodes.end(), node != nullptr, node ? node->next : nullptr);
        else if (node) nodes.insert(nodes.end(), {node->left, node->right});
    }
    while (!values.empty() && !values.back()) values.pop_back();
    return show(values);
}

template <class T> std::string show(const T &value) {
    std::string items;
    auto add = [&](const std::string &item) { items.append(!items.empty(), ',') += item; };
    if constexpr (std::is_same_v<T, bool>) return value ? "true" : "false";
    else if constexpr (std::is_same_v<T, char>) return in_quotes({&value, 1});
    else if constexpr (std::is_convertible_v<T, std::string_view>) return in_quotes(value);
    else if constexpr (std::is_integral_v<T>) return std::to_string(value);
    else if constexpr (std::is_pointer_v<T>) return show_nodes(value);
    else if constexpr (is_optional<T>) return value ? show(*value) : "null";
    else if constexpr (std::is_floating_point_v<T>) {
        char digits[40];
        if (!std::isfinite(value)) return std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
        for (int count : {15, 17})
            if (snprintf(digits, sizeof digits, "%.*g", count, double(value)), strtod(digits, nullptr) == double(value)) break;
        return digits + std::string(strpbrk(digits, ".e") ? "" : ".0");
    } else if constexpr (is_collection<T>) {
        for (const auto &item : value) {
            if constexpr (is_map<T>) add(show(item.first) + ':' + show(item.second));
            else add(show<typename T::value_type>(item));
        }
        return is_map<T> || (is_keyed<T> && !items.empty()) ? '{' + items + '}' : '[' + items + ']';
    } else if constexpr (is_tuple<T>) {
        std::apply([&](const auto &...item) { (add(show(item)), ...); }, value);
        return '(' + items + ')';
    } else {
        Fields<T>::each(value, [&](const char *name, const auto &field) { add(in_quotes(name) + ':' + show(field)); });
        return '{' + items + '}';
    }
}

template <class Call> std::string result_of(Call call) {
    if constexpr (std::is_void_v<decltype(call())>) return call(), "null";
    else return show(call());
}

template <class T> std::string change(const char *name, const std::string &before, const T &value) {
    std::string after = show(value);
    return after == before ? "" : ", " + (name + (" = " + after));
}

// A case has so many lines. Where it catches, an exception is a result like another.
inline void serve(int lines, bool catches, std::string (*call)(Reader &)) {
    std::string input;
    char block[1 << 16];
    for (ssize_t count; (count = ::read(0, block, sizeof block)) > 0;) input.append(block, count);
    auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
    for (const char *next = input.c_str(); *next;) {
        Reader in{next};
        for (int line = 0; line < lines; line++) next = strchr(next, '\n') + 1;
        std::string out;
        if (!catches) out = call(in);
        else try {
            out = call(in);
        } catch (const std::bad_alloc &) {
            throw;
        } catch (const std::exception &error) {
            out = "fails exception: " + in_quotes(error.what());
        } catch (...) {
            out = "fails exception: of no standard type";
        }
        out = "\x1e\x01" + out + '\n';
        if (write(1, out.data(), out.size()) < 0) abort();
        if (std::chrono::steady_clock::now() > end) break;
    }
}

}  // namespace banrye
