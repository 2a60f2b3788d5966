#include "ui/screens/queue/Timeline.h"

#include "ui/models/Wording.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

namespace redrive::ui {

Timeline::Timeline() {
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    setObjectName("timeline");
    setAccessibleName(tr("Attempts"));
}

void Timeline::setMoments(const std::vector<desk::Moment>& moments, const Session& session) {
    constexpr size_t MostShown = 20;
    const size_t first = moments.size() > MostShown ? moments.size() - MostShown : 0;
    m_entries.clear();
    if (first > 0)
        m_entries.push_back({.title = tr("%1 earlier").arg(countText(qint64(first))),
                             .facts = tr("From %1").arg(fullTime(moments.front().at, session))});
    QStringList spoken;
    QString lastDetails;
    for (size_t place = first; place < moments.size(); ++place) {
        const desk::Moment& moment = moments[place];
        const bool repeats = moment.details == moment.title || moment.details == lastDetails;
        m_entries.push_back({.tone = moment.tone,
                             .code = moment.statusCode > 0 ? QString::number(moment.statusCode) : QString(),
                             .title = clipped(moment.title, 200),
                             .details = repeats ? QString() : clipped(moment.details, 400),
                             .facts = dotted({fullTime(moment.at, session), moment.user}),
                             .key = moment.key});
        lastDetails = moment.details;
        spoken << dotted({m_entries.back().title, m_entries.back().details, m_entries.back().facts});
    }
    setAccessibleDescription(spoken.join('\n'));
    updateGeometry();
    update();
}

int Timeline::heightForWidth(int width) const {
    return layOut(width, nullptr);
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    layOut(width(), &painter);
}

int Timeline::layOut(int width, QPainter* painter) const {
    constexpr int Indent = 20;
    constexpr int Gap = 10;
    const Theme& theme = currentTheme();
    int top = 0;
    const auto write = [&](const QString& text, const QFont& font, const QColor& colour, int left) {
        if (text.isEmpty())
            return 0;
        const QRect room(left, top, width - left, 1000);
        if (painter) {
            painter->setFont(font);
            painter->setPen(colour);
            painter->drawText(room, Qt::TextWordWrap, text);
        }
        return QFontMetrics(font).boundingRect(room, Qt::TextWordWrap, text).height() + 2;
    };

    const QFont strong = textFont(13, QFont::DemiBold);
    for (const Entry& entry : m_entries) {
        const int start = top;
        write(entry.code, strong, theme.text, Indent);
        const int codeWidth = entry.code.isEmpty() ? 0 : QFontMetrics(strong).horizontalAdvance(entry.code) + 5;
        top += write(entry.title, textFont(), theme.text, Indent + codeWidth);
        top += write(entry.details, textFont(12), theme.text, Indent);
        top += write(entry.facts, textFont(12), theme.muted, Indent);
        const QString key = QFontMetrics(codeFont(11)).elidedText(entry.key, Qt::ElideMiddle, width - Indent - 2);
        top += write(key, codeFont(11), theme.muted, Indent) + Gap;
        if (!painter)
            continue;
        if (&entry != &m_entries.back())
            painter->fillRect(4, start + 16, 2, top - start - 16, theme.border);
        painter->setPen(Qt::NoPen);
        painter->setBrush(theme[entry.tone].mark);
        painter->drawEllipse(0, start + 3, 10, 10);
    }
    return std::max(0, top - Gap);
}

} // namespace redrive::ui
