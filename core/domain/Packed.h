#pragma once

#include "core/domain/Amount.h"
#include "core/domain/SharedText.h"
#include "core/domain/Time.h"

#include <QStringEncoder>
#include <QTimeZone>
#include <QVarLengthArray>

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

// Records in the wire format of Protocol Buffers, for what is stored and loaded too often for columns or JSON. A
// record is a tuple of references, and a field's number is its place in it: add fields at the end, and never remove
// one. A struct that lies inside another gives its tuple through `packedFields(auto& value)` in its own namespace.

namespace redrive::packed {

template <class T>
concept Number = std::integral<T> || std::is_enum_v<T>;
template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Text = std::same_as<T, QString> || std::same_as<T, QByteArray> || std::same_as<T, SharedText>;
template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept List = std::ranges::range<T> && !Text<T> && !Map<T>;

template <class Fields> void putAll(protozero::pbf_writer& out, const Fields& fields);
template <class Fields> void takeAll(protozero::pbf_reader in, const Fields& fields);

template <class T> void put(protozero::pbf_writer& out, quint32 tag, const T& value) {
    if constexpr (Number<T>) {
        out.add_sint64(tag, qint64(value));
    } else if constexpr (std::same_as<T, QByteArray>) {
        out.add_bytes(tag, value.constData(), value.size());
    } else if constexpr (std::same_as<T, QString>) {
        QStringEncoder encoder(QStringEncoder::Utf8, QStringEncoder::Flag::Stateless);
        QVarLengthArray<char, 512> utf8(encoder.requiredSpace(value.size()));
        out.add_bytes(tag, utf8.data(), encoder.appendToBuffer(utf8.data(), value) - utf8.data());
    } else if constexpr (std::same_as<T, SharedText>) {
        put(out, tag, *value);
    } else if constexpr (std::same_as<T, Instant>) {
        put(out, tag, epochMs(value));
    } else if constexpr (std::same_as<T, Duration>) {
        put(out, tag, value.count());
    } else if constexpr (std::same_as<T, QDate>) {
        put(out, tag, value.toJulianDay());
    } else if constexpr (std::same_as<T, Amount>) {
        put(out, tag, value.text());
    } else if constexpr (std::same_as<T, QTimeZone>) {
        put(out, tag, value.id());
    } else if constexpr (Optional<T>) {
        if (value)
            put(out, tag, *value);
    } else if constexpr (Map<T>) {
        for (const auto& [key, mapped] : value.asKeyValueRange()) {
            protozero::pbf_writer entry(out, tag);
            put(entry, 1, key);
            put(entry, 2, mapped);
        }
    } else if constexpr (List<T>) {
        for (const auto& item : value)
            put(out, tag, item);
    } else {
        protozero::pbf_writer inner(out, tag);
        putAll(inner, packedFields(value));
    }
}

template <class T> void take(protozero::pbf_reader& in, T& value) {
    const auto bytes = [&] {
        const protozero::data_view view = in.get_view();
        return QByteArrayView(view.data(), qsizetype(view.size()));
    };
    if constexpr (Number<T>) {
        value = T(in.get_sint64());
    } else if constexpr (std::same_as<T, QByteArray>) {
        value = bytes().toByteArray();
    } else if constexpr (std::same_as<T, QString>) {
        value = QString::fromUtf8(bytes());
    } else if constexpr (std::same_as<T, SharedText>) {
        value = SharedText(bytes());
    } else if constexpr (std::same_as<T, Instant> || std::same_as<T, Duration>) {
        value = T(Duration(in.get_sint64()));
    } else if constexpr (std::same_as<T, QDate>) {
        value = QDate::fromJulianDay(in.get_sint64());
    } else if constexpr (std::same_as<T, Amount>) {
        value = Amount::parse(bytes(), Amount::WholeDigitsOfTotals).value_or(Amount{});
    } else if constexpr (std::same_as<T, QTimeZone>) {
        value = QTimeZone(bytes().toByteArray());
    } else if constexpr (Optional<T>) {
        take(in, value.emplace());
    } else if constexpr (Map<T>) {
        std::pair<typename T::key_type, typename T::mapped_type> entry;
        takeAll(in.get_message(), std::tie(entry.first, entry.second));
        value.insert(entry.first, entry.second);
    } else if constexpr (List<T>) {
        typename T::value_type item{};
        take(in, item);
        if constexpr (requires { value.push_back(item); })
            value.push_back(std::move(item));
        else
            value.insert(item);
    } else {
        takeAll(in.get_message(), packedFields(value));
    }
}

/// Zeros and empty texts are left out, but for the first field: a record with no field would vanish from its list.
template <class Fields> void putAll(protozero::pbf_writer& out, const Fields& fields) {
    quint32 tag = 0;
    const auto putOne = [&]<class T>(const T& value) {
        ++tag;
        if constexpr (Number<T> || Text<T> || std::same_as<T, QDate>) {
            if (tag > 1 && value == T{})
                return;
        }
        put(out, tag, value);
    };
    std::apply([&](const auto&... each) { (putOne(each), ...); }, fields);
}

template <class Fields> void takeAll(protozero::pbf_reader in, const Fields& fields) {
    quint32 tag = 0;
    bool more = in.next();
    const auto takeOne = [&]<class T>(T& value) {
        if constexpr (Number<T>)
            value = T{};
        for (++tag; more && in.tag() == tag; more = in.next())
            take(in, value);
    };
    std::apply([&](auto&... each) { (takeOne(each), ...); }, fields);
}

} // namespace redrive::packed

namespace redrive {

template <class Fields> [[nodiscard]] QByteArray pack(const Fields& fields) {
    std::string bytes;
    bytes.reserve(512);
    protozero::pbf_writer out(bytes);
    packed::putAll(out, fields);
    return QByteArray::fromStdString(bytes);
}

/// The texts of `fields` must be empty, and its lists are added to. False if the bytes are damaged.
template <class Fields> [[nodiscard]] bool unpack(QByteArrayView bytes, const Fields& fields) {
    try {
        packed::takeAll(protozero::pbf_reader(bytes.data(), bytes.size()), fields);
        return true;
    } catch (const protozero::exception&) {
        return false;
    }
}

} // namespace redrive
