// testlib's options, which a validator has once it calls `prepareOpts`.
#pragma once
#include "banrye_input.h"

static struct BanryeOptions {
    struct Option {
        std::string key, value;
        bool is_used;
    } *all = nullptr;
    int size = 0, argument_count = 0;
    char **arguments = nullptr;
    bool were_tested = false, may_be_unused = false;

    // The last of a key wins.
    const std::string *value(const std::string &key, bool uses) {
        const std::string *found = nullptr;
        for (Option *option = all; option < all + size; option++)
            if (option->key == key) found = &option->value, option->is_used |= uses;
        return found;
    }
    const char *unused() const {
        for (Option *option = all; option < all + size; option++)
            if (!option->is_used) return "the validator never asks for one of its options";
        return nullptr;
    }
    const char *objection() const { return were_tested && !may_be_unused ? unused() : nullptr; }
} banrye_options;

inline void prepareOpts(int count, char **arguments) {
    auto dashes = [&](int at) {
        size_t length = strspn(arguments[at], "-");
        return length <= 2 && isalpha(arguments[at][length]) ? length : 0;
    };
    BanryeOptions &options = banrye_options;
    options.all = new BanryeOptions::Option[count](), options.size = 0;
    options.argument_count = count, options.arguments = arguments;
    for (int at = 1; at < count; at++) {
        if (!dashes(at)) continue;
        const char *key = arguments[at] + dashes(at), *end = key + strcspn(key, "="), *value = "true";
        if (*end) value = end + 1;
        else if (at + 1 < count && !dashes(at + 1)) value = arguments[++at];
        else if (isdigit(key[1])) value = end = key + 1;
        options.all[options.size++] = {std::string(key, end - key), value, false};
    }
}

inline bool has_opt(const std::string &key) { return banrye_options.were_tested = true, banrye_options.value(key, false); }
inline void suppressEnsureNoUnusedOpts() { banrye_options.may_be_unused = true; }
inline void ensureNoUnusedOpts(BANRYE_HERE) {
    if (const char *why = banrye_options.unused()) banrye::check(false, why, here);
}

inline void banrye_parse(const std::string &text, std::string &value, banrye::Line) { value = text; }
template <class T>
void banrye_parse(const std::string &text, T &value, banrye::Line here) {
    char *end;
    bool is_truth = std::is_same<T, bool>::value && (text == "true" || text == "false");
    long double number = strtold(text.c_str(), &end);
    value = is_truth ? text == "true" : number;
    bool is_exact = std::is_floating_point<T>::value || value == number;
    banrye::check(is_truth || (!text.empty() && !*end && is_exact), "an option is not of the wanted type", here);
}

template <class T = std::string>
T opt(const std::string &key, BANRYE_HERE) {
    T value = T();
    if (std::is_same<T, bool>::value && !has_opt(key)) return value;
    const std::string *text = banrye_options.value(key, true);
    text ? banrye_parse(*text, value, here) : banrye::fail(here.number, "no option gives %s", key.c_str());
    return value;
}
template <class T = std::string>
T opt(int index, BANRYE_HERE) {
    T value = T();
    bool is_given = 0 <= index && index < banrye_options.argument_count;
    is_given ? banrye_parse(banrye_options.arguments[index], value, here) : banrye::fail(here.number, "there is no argument %d", index);
    return value;
}
template <class T>
T opt(const std::string &key, const T &otherwise, BANRYE_HERE) { return has_opt(key) ? opt<T>(key, here) : otherwise; }
template <class T>
T opt(int index, const T &otherwise, BANRYE_HERE) { return index < banrye_options.argument_count ? opt<T>(index, here) : otherwise; }
inline std::string opt(const std::string &key, const char *otherwise, BANRYE_HERE) { return opt<std::string>(key, otherwise, here); }
inline std::string opt(int index, const char *otherwise, BANRYE_HERE) { return opt<std::string>(index, otherwise, here); }
