#pragma once

#include "core/desk/Case.h"

namespace redrive::sql {
class Database;
}

namespace redrive::desk {

/// The words of each case, case-folded. They are scanned in memory, which at this size is about as quick as a trigram
/// index and costs the sync nothing. Large texts stay in the file.
class SearchTexts {
public:
    explicit SearchTexts(sql::Database& database) : m_database(database) {}

    void add(CaseRef ref, const QString& text);
    /// By ref, below `refs`: whether the case has all of the words.
    [[nodiscard]] std::vector<bool> having(const QStringList& words, size_t refs);

private:
    struct Block {
        QByteArray text;
        std::vector<int> ends;
        CaseRefs owners;
    };

    void loadNew();
    void mark(const QByteArray& word, std::vector<bool>& found);

    sql::Database& m_database;
    std::vector<Block> m_blocks;
    qint64 m_loadedTo = 0;
};

} // namespace redrive::desk
