#pragma once

#include <QString>

namespace redrive {

/// A text that many records share, such as a cause or a maker. Each is held once, until the program ends, so a label
/// is as small and as quick to copy and compare as a pointer. Any thread may use it.
class Label {
public:
    Label() = default;
    explicit Label(QByteArrayView utf8);
    Label& operator=(const QString& text);

    [[nodiscard]] const QString& operator*() const { return *m_text; }
    [[nodiscard]] const QString* operator->() const { return m_text; }
    operator const QString&() const { return *m_text; }
    [[nodiscard]] bool isEmpty() const { return m_text == &Empty; }

    bool operator==(const Label&) const = default;

private:
    static const QString Empty;
    const QString* m_text = &Empty;
};

} // namespace redrive

template <> struct std::hash<redrive::Label> {
    size_t operator()(redrive::Label label) const noexcept { return std::hash<const QString*>{}(&*label); }
};
