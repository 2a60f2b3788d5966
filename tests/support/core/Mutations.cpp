#include "tests/support/core/Mutations.h"

#include <QDebug>

namespace redrive::test {

int fuzzRounds(int usual) {
    return std::max(usual, qEnvironmentVariableIntValue("REDRIVE_FUZZ_ROUNDS"));
}

Mutations::Mutations(QStringList texts, const QStringList& fragments)
    : m_texts(std::move(texts)), m_fragments(fragments) {
    m_fragments << QString(" \t\r\n\"'\\%0.-\u00a0\u2028\u0663\ufffd").split("", Qt::SkipEmptyParts) << "%1"
                << "99999999999999999999" << QChar(u'\0') << QChar(0xd800) << "\U0001f600";
}

QString Mutations::next() {
    constexpr qsizetype LongestRepeat = 90'000;
    QString text = anyOf(m_texts);
    for (qsizetype changes = below(4); changes > 0; --changes) {
        const qsizetype at = below(text.size() + 1);
        const qsizetype kind = below(400);
        if (kind == 0) {
            const QString piece = text.mid(at, 1 + below(4));
            text.insert(at, piece.repeated(below(LongestRepeat / std::max<qsizetype>(1, piece.size()))));
        } else if (kind < 80) {
            text.remove(at, 1 + below(4));
        } else if (kind < 120) {
            const QString other = anyOf(m_texts);
            text.insert(at, other.mid(below(other.size() + 1)));
        } else {
            const qsizetype replaced = below(2);
            text.replace(at, replaced, anyOf(m_fragments));
        }
    }
    return text;
}

QByteArray shownInput(const QString& text) {
    return QString("%1 (%2 characters)").arg(QDebug::toString(text.left(300)), QString::number(text.size())).toUtf8();
}

} // namespace redrive::test
