#include "core/desk/index/SearchTexts.h"

#include "core/sql/Database.h"

#include <cstring>

namespace redrive::desk {

namespace {

constexpr qsizetype LargeText = 2048;
constexpr qsizetype BlockBytes = 1 << 20;

} // namespace

void SearchTexts::add(CaseRef ref, const QString& text) {
    const QByteArray folded = text.toCaseFolded().toUtf8();
    m_database.run("INSERT INTO case_texts (case_ref, large, text) VALUES (?, ?, ?)", ref, folded.size() > LargeText,
                   folded);
}

void SearchTexts::loadNew() {
    sql::Rows rows =
        m_database.select("SELECT id, case_ref, text FROM case_texts WHERE id > ? AND large = 0", m_loadedTo);
    while (rows.next()) {
        if (m_blocks.empty() || m_blocks.back().text.size() + LargeText >= BlockBytes)
            m_blocks.emplace_back().text.reserve(BlockBytes);
        Block& block = m_blocks.back();
        m_loadedTo = rows.integer();
        block.owners.push_back(rows.as<CaseRef>());
        block.ends.push_back(int(block.text.append(rows.bytes()).append('\0').size()));
    }
}

void SearchTexts::mark(const QByteArray& word, std::vector<bool>& found) {
    for (const Block& block : m_blocks) {
        const char* begin = block.text.constData();
        for (int from = 0;
             const void* hit = memmem(begin + from, block.text.size() - from, word.constData(), word.size());) {
            const auto end = std::ranges::upper_bound(block.ends, static_cast<const char*>(hit) - begin);
            found[size_t(block.owners[end - block.ends.begin()])] = true;
            from = *end;
        }
    }
    sql::Rows rows = m_database.select("SELECT case_ref FROM case_texts WHERE large = 1 AND instr(text, ?) > 0", word);
    while (rows.next())
        found[rows.integer()] = true;
}

std::vector<bool> SearchTexts::having(const QStringList& words, size_t refs) {
    std::vector<bool> all(refs, true);
    for (const QString& word : words) {
        if (word.isEmpty())
            continue;
        loadNew();
        std::vector<bool> found(refs);
        mark(word.toCaseFolded().toUtf8(), found);
        std::transform(all.begin(), all.end(), found.begin(), all.begin(), std::logical_and{});
    }
    return all;
}

} // namespace redrive::desk
