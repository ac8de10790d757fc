// testlib's patterns: sets, counts, groups and choices. A count takes all that it can, and gives nothing back.
#pragma once
#include "banrye_input.h"

class pattern {
    std::string source, text;
    typedef std::string::size_type Place;
    static const Place NONE = std::string::npos;

    // The first of these marks that stands outside all brackets.
    Place find(const char *marks, Place at, Place end) const {
        for (int depth = 0, is_in_set = 0; at < end; at++) {
            char letter = text[at];
            if (letter == '\\') at++;
            else if (is_in_set) is_in_set = letter != ']';
            else if (!depth && strchr(marks, letter)) return at;
            else is_in_set = letter == '[', depth += (letter == '(') - (letter == ')');
        }
        return end;
    }
    unsigned char letter(Place &at) const { return text[at] == '\\' ? (at += 2, text[at - 1]) : text[at++]; }

    std::vector<bool> set(Place &at) const {
        std::vector<bool> has(256);
        if (text[at] != '[') return has[letter(at)] = true, has;
        bool is_negated = text[++at] == '^';
        for (at += is_negated; at < text.size() && text[at] != ']';) {
            int lo = letter(at), hi = text[at] == '-' && text[at + 1] != ']' ? letter(++at) : lo;
            while (lo <= hi) has[lo++] = true;
        }
        if (at++, is_negated) has.flip();
        return has;
    }
    std::pair<Place, Place> count(Place &at) const {
        if (text[at] == '*' || text[at] == '+' || text[at] == '?') return at++, std::make_pair(Place(text[at - 1] == '+'), text[at - 1] == '?' ? 1 : +NONE);
        if (text[at] != '{') return {1, 1};
        char *rest;
        Place least = strtoul(&text[at + 1], &rest, 10), most = *rest == ',' ? strtoul(rest + 1, &rest, 10) : least;
        return at = rest + 1 - text.data(), std::make_pair(least, most);
    }
    // `later` holds the stretches of the pattern that follow this one, last first.
    bool fits(Place at, Place end, std::vector<std::pair<Place, Place>> later, const std::string &word, Place from) const {
        Place bar = find("|", at, end);
        if (bar < end) return fits(at, bar, later, word, from) || fits(bar + 1, end, later, word, from);
        if (at >= end && later.empty()) return from == word.size();
        if (at >= end) return fits(later.back().first, later.back().second, {later.begin(), later.end() - 1}, word, from);
        if (text[at] == '(') {
            Place close = find(")", at + 1, end);
            return later.push_back({close + 1, end}), fits(at + 1, close, later, word, from);
        }
        std::vector<bool> has = set(at);
        std::pair<Place, Place> ends = count(at);
        Place taken = 0;
        while (taken < ends.second && from + taken < word.size() && has[(unsigned char)word[from + taken]]) taken++;
        return taken >= ends.first && fits(at, end, later, word, from + taken);
    }

public:
    pattern(std::string source) : source(source) {
        for (Place at = 0; at < source.size(); at++)
            if (source[at] == '\\') text += source.substr(at++, 2);
            else if (source[at] != ' ') text += source[at];
    }
    pattern(const char *source) : pattern(std::string(source)) {}
    std::string src() const { return source; }
    bool matches(const std::string &word, size_t from = 0) const { return fits(0, text.size(), {}, word, from); }
};
