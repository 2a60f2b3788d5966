#include "ui/widgets/ProgressBar.h"

#include "ui/models/Wording.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QPainterPath>

namespace redrive::ui {

ProgressBar::ProgressBar() {
    setFixedHeight(6);
    setMinimumWidth(60);
    setAccessibleName(Text::tr("Progress"));
}

void ProgressBar::setShares(std::vector<Share> shares, qint64 total) {
    m_shares = std::move(shares);
    m_total = std::max<qint64>(1, total);
    update();
}

void ProgressBar::setRun(const desk::Run& run) {
    using enum desk::Outcome;
    std::vector<Share> shares;
    for (const desk::Outcome outcome : {Succeeded, AwaitingApproval, Unknown, Failed})
        shares.push_back({desk::toneOf(outcome), run.count(outcome)});
    setShares(std::move(shares), run.plan[desk::Verdict::Ready]);
    setAccessibleDescription(outcomesText(run));
}

void ProgressBar::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = currentTheme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath track;
    track.addRoundedRect(rect(), 3, 3);
    painter.fillPath(track, theme[desk::Tone::Neutral].fill);
    double left = 0;
    for (const Share& share : m_shares) {
        const double length = double(width()) * double(share.count) / double(m_total);
        painter.setClipRect(QRectF(left, 0, length, height()));
        painter.fillPath(track, theme[share.tone].mark);
        left += length;
    }
}

} // namespace redrive::ui
