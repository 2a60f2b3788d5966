#include "core/domain/SharedText.h"

#include <mutex>
#include <unordered_map>

namespace redrive {

const QString SharedText::Empty;

SharedText::SharedText(QByteArrayView utf8) {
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

SharedText& SharedText::operator=(const QString& text) {
    if (text != *m_text)
        *this = SharedText(text.toUtf8());
    return *this;
}

} // namespace redrive
