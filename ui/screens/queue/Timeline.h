#pragma once

#include "core/desk/Detail.h"

#include <QWidget>

namespace redrive::ui {

class Session;

/// A case's attempts, and what else happened to it, oldest first.
class Timeline : public QWidget {
    Q_OBJECT
public:
    Timeline();
    void setMoments(const std::vector<desk::Moment>& moments, const Session& session);

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Entry {
        desk::Tone tone = desk::Tone::Neutral;
        QString code;
        QString title;
        QString details;
        QString facts;
        QString key;
    };
    /// Returns the height. With no painter it only measures.
    int layOut(int width, QPainter* painter) const;

    std::vector<Entry> m_entries;
};

} // namespace redrive::ui
