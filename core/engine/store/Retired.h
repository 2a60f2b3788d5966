#pragma once

#include <QByteArray>

namespace redrive::engine {

inline constexpr QByteArrayView RetiredStart = R"({"removedByRetention":")";

/// What retention leaves of a request's body: a JSON object with its hash.
[[nodiscard]] QByteArray retiredForm(const QByteArray& body);

/// Whether `sent` repeats the stored body, retired or not.
[[nodiscard]] bool isSameBody(const QByteArray& stored, const QByteArray& sent);

} // namespace redrive::engine
