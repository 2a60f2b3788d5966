#include "ui/models/CaseSearch.h"

namespace redrive::ui {

namespace {

/// The pieces of a filter as they were typed, quotes and all.
QStringList typedPieces(const QString& filter) {
    QStringList pieces{QString()};
    bool quoted = false;
    for (const QChar character : filter) {
        quoted = quoted != (character == u'"');
        if (character.isSpace() && !quoted)
            pieces.emplace_back();
        else
            pieces.last() += character;
    }
    pieces.removeAll(QString());
    return pieces;
}

int countShared(const desk::CaseRefs& some, const desk::CaseRefs& others) {
    if (some.empty())
        return 0;
    std::vector<bool> present(size_t(std::ranges::max(some)) + 1);
    for (const desk::CaseRef ref : some)
        present[size_t(ref)] = true;
    return int(std::ranges::count_if(
        others, [&](desk::CaseRef ref) { return size_t(ref) < present.size() && present[size_t(ref)]; }));
}

} // namespace

QString narrowed(const QString& filter, const QString& term) {
    if (term.isEmpty())
        return filter;
    const QString name = term.left(term.indexOf(':') + 1);
    QStringList pieces = typedPieces(filter);
    pieces.removeIf([&](const QString& piece) { return piece.startsWith(name, Qt::CaseInsensitive); });
    return (pieces << term).join(' ');
}

Result<CasesFound> searchCases(desk::Desk& desk, const CaseSearch& search, const desk::CaseRefs& shown) {
    CasesFound found{.groupTerm = search.groupTerm};
    if (search.grouping) {
        auto groups = desk::Filter::parse(search.filter).and_then([&](const desk::Filter& filter) {
            return desk::groupCases(desk, search.queue, filter, *search.grouping);
        });
        if (!groups)
            return fail(groups.error());
        found.groups = std::move(*groups);
    }
    if (search.pickLargest && found.groupTerm.isEmpty() && !found.groups.empty())
        found.groupTerm = found.groups.front().term;

    auto refs = desk::Filter::parse(narrowed(search.filter, found.groupTerm)).and_then([&](const desk::Filter& filter) {
        return desk::findCases(desk, search.queue, filter, search.order);
    });
    if (!refs)
        return fail(refs.error());
    found.refs = std::move(*refs);
    const int shared = countShared(shown, found.refs);
    found.added = int(found.refs.size()) - shared;
    found.gone = int(shown.size()) - shared;
    return found;
}

} // namespace redrive::ui
