#pragma once

#include <QString>

namespace redrive {

/// A text that many records share, such as a cause or a maker. Each is held once, until the program ends, so it
/// is as small and as quick to copy and compare as a pointer. Any thread may use it.
class SharedText {
public:
    SharedText() = default;
    explicit SharedText(QByteArrayView utf8);
    SharedText& operator=(const QString& text);

    [[nodiscard]] const QString& operator*() const { return *m_text; }
    [[nodiscard]] const QString* operator->() const { return m_text; }
    operator const QString&() const { return *m_text; }
    [[nodiscard]] bool isEmpty() const { return m_text == &Empty; }

    bool operator==(const SharedText&) const = default;

private:
    static const QString Empty;
    const QString* m_text = &Empty;
};

} // namespace redrive

template <> struct std::hash<redrive::SharedText> {
    size_t operator()(redrive::SharedText text) const noexcept { return std::hash<const QString*>{}(&*text); }
};
