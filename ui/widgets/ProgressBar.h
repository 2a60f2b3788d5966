#pragma once

#include "core/desk/Runs.h"

#include <QWidget>

namespace redrive::ui {

/// A thin bar of coloured shares.
class ProgressBar : public QWidget {
public:
    struct Share {
        desk::Tone tone = desk::Tone::Info;
        qint64 count = 0;
    };

    ProgressBar();
    void setShares(std::vector<Share> shares, qint64 total);
    void setRun(const desk::Run& run);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Share> m_shares;
    qint64 m_total = 1;
};

} // namespace redrive::ui
