#pragma once

#include <QRandomGenerator>
#include <QStringList>

namespace redrive::test {

/// How many inputs a fuzz test tries: `usual`, or more if REDRIVE_FUZZ_ROUNDS asks for more.
[[nodiscard]] int fuzzRounds(int usual);

/// Good texts with a few changes each. Every run gives the same series.
class Mutations {
public:
    /// `fragments` are what means something to the parser. Characters that trouble any parser are added to them.
    Mutations(QStringList texts, const QStringList& fragments);

    [[nodiscard]] QString next();

private:
    [[nodiscard]] qsizetype below(qsizetype count) { return m_random.bounded(int(count)); }
    [[nodiscard]] QString anyOf(const QStringList& list) { return list.at(below(list.size())); }

    QStringList m_texts;
    QStringList m_fragments;
    QRandomGenerator m_random{1};
};

/// The start of an input, for a failure's message.
[[nodiscard]] QByteArray shownInput(const QString& text);

} // namespace redrive::test
