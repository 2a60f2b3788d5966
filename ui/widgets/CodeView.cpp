#include "ui/widgets/CodeView.h"

#include "ui/models/Wording.h"
#include "ui/widgets/Theme.h"

#include <QTextBlock>

namespace redrive::ui {

CodeView::CodeView(const QString& purpose, int tallestInLines) : m_tallestInLines(tallestInLines) {
    setAccessibleName(purpose);
    setReadOnly(true);
    setFont(codeFont());
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    setUndoRedoEnabled(false);
}

bool CodeView::setCode(const QString& text, const Marks& marks) {
    QStringList lines = text.split('\n');
    bool whole = lines.size() <= MostLines;
    lines = lines.mid(0, MostLines);
    for (QString& line : lines) {
        whole = whole && line.size() <= LongestLine;
        line = clipped(line, LongestLine);
    }
    // The same text again keeps the reader's place and selection.
    if (const QString shown = lines.join('\n'); shown != m_text) {
        m_text = shown;
        setPlainText(shown);
    }
    // With room for a scroll bar.
    constexpr int Padding = 29;
    const auto lineHeight = int(blockBoundingRect(document()->firstBlock()).height());
    setFixedHeight(std::min(int(lines.size()), m_tallestInLines) *
                       (lines.size() > 1 ? lineHeight : fontMetrics().height()) +
                   Padding);
    m_marks = marks;
    markLines();
    return whole;
}

void CodeView::markLines() {
    QList<QTextEdit::ExtraSelection> selections;
    for (auto mark = m_marks.cbegin(); mark != m_marks.cend() && mark.key() < blockCount(); ++mark) {
        QTextEdit::ExtraSelection line{QTextCursor(document()->findBlockByNumber(mark.key())), {}};
        line.format.setBackground(currentTheme()[mark.value()].fill);
        line.format.setProperty(QTextFormat::FullWidthSelection, true);
        selections.append(line);
    }
    setExtraSelections(selections);
}

void CodeView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        markLines();
}

} // namespace redrive::ui
