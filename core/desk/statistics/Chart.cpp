#include "core/desk/statistics/Chart.h"

#include "core/domain/Text.h"

namespace redrive::desk {

QString Share::text() const {
    if (whole == 0)
        return "—";
    const qint64 tenths =
        std::clamp<qint64>((part * 1000 + whole / 2) / whole, part > 0 ? 1 : 0, part < whole ? 999 : 1000);
    return QString("%1.%2%").arg(tenths / 10).arg(tenths % 10).remove(".0");
}

QString Chart::label(int slot) const {
    return categories.empty() ? buckets.label(slot) : categories[slot].label;
}

QString Chart::slotTitle(int slot) const {
    return categories.empty() ? buckets.title(slot) : categories[slot].title;
}

int Chart::total(int slot) const {
    int cases = 0;
    for (const Series& each : series)
        cases += each.cases[slot];
    return cases;
}

bool Chart::isEmpty() const {
    for (int slot = 0; slot < slotCount(); ++slot) {
        if (shares.empty() ? total(slot) > 0 : shares[slot].whole > 0)
            return false;
    }
    return true;
}

QString Chart::clock() const {
    return Text::tr("Last %1, %2 time").arg(buckets.range().spanText(), QString::fromUtf8(buckets.zone().id()));
}

QString Chart::shareText(int slot) const {
    const Share share = shares[slot];
    return Text::tr("%1 · %2 of %3 %4").arg(share.text(), countText(share.part), countText(share.whole), wholeName);
}

QString Chart::filter(int slot, std::optional<int> ofSeries) const {
    const QString terms = ofSeries ? series[*ofSeries].terms : series.size() == 1 ? series.front().terms : "state:any";
    const QString when =
        categories.empty() ? buckets.filterValue(slot, slot) : buckets.filterValue(0, buckets.size() - 1);
    QStringList parts{terms, categories.empty() ? QString() : categories[slot].terms, timeTerm + ':' + when};
    parts.removeAll(QString());
    return parts.join(' ');
}

} // namespace redrive::desk
