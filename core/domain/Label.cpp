#include "core/domain/Label.h"

#include <mutex>
#include <unordered_map>

namespace redrive {

const QString Label::Empty;

Label::Label(QByteArrayView utf8) {
    static std::mutex mutex;
    static std::unordered_map<QByteArray, const QString> texts;
    if (utf8.isEmpty())
        return;
    const std::lock_guard lock(mutex);
    auto found = texts.find(QByteArray::fromRawData(utf8.data(), utf8.size()));
    if (found == texts.end())
        found = texts.emplace(utf8.toByteArray(), QString::fromUtf8(utf8)).first;
    m_text = &found->second;
}

Label& Label::operator=(const QString& text) {
    if (text != *m_text)
        *this = Label(text.toUtf8());
    return *this;
}

} // namespace redrive
