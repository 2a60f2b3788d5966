#pragma once

#include "core/desk/Verdict.h"

#include <QPlainTextEdit>

namespace redrive::ui {

/// Read-only text in a fixed font, with some lines marked, and as tall as its lines up to a limit.
class CodeView : public QPlainTextEdit {
    Q_OBJECT
public:
    using Marks = QMap<int, desk::Tone>;
    /// Past these, laying the text out would hold up the window.
    static constexpr int MostLines = 400;
    static constexpr int LongestLine = 500;

    CodeView(const QString& purpose, int tallestInLines);
    /// Returns whether all of `text` is shown. Lines count from 0.
    bool setCode(const QString& text, const Marks& marks = {});

protected:
    void changeEvent(QEvent* event) override;

private:
    void markLines();

    int m_tallestInLines;
    QString m_text;
    Marks m_marks;
};

} // namespace redrive::ui
