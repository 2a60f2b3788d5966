#include "ui/widgets/Table.h"

#include "ui/widgets/CellDelegate.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QSettings>

namespace redrive::ui {

Table::Table(TableModel* model, const QString& name, const QString& purpose, int rowHeight) : m_model(model) {
    setObjectName(name);
    setAccessibleName(purpose);
    setItemDelegate(new CellDelegate(this));
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(rowHeight);
    setModel(model);

    QHeaderView* header = horizontalHeader();
    header->setHighlightSections(false);
    header->setSectionsClickable(false);
    header->setMinimumSectionSize(24);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    // The header would otherwise look through every row to learn whether its column is selected.
    header->setSelectionModel(new QItemSelectionModel(model, header));
    connect(header, &QWidget::customContextMenuRequested, this, &Table::offerColumns);
    connect(header, &QHeaderView::sectionResized, this, [this](int section, int /*before*/, int width) {
        if (m_fitting || width == 0)
            return;
        m_widths[m_model->headings()[size_t(section)].id] = width;
        remember();
    });
    connect(model, &QAbstractItemModel::modelReset, this, &Table::fitColumns);

    const QSettings settings;
    m_widths = settings.value("columns/" + name + "/widths").toMap();
    m_shown = settings.value("columns/" + name + "/shown").toMap();
}

void Table::remember() {
    QSettings settings;
    settings.setValue("columns/" + objectName() + "/widths", m_widths);
    settings.setValue("columns/" + objectName() + "/shown", m_shown);
}

void Table::setPlaceholder(const QString& title, const QString& text) {
    m_placeholderTitle = title;
    m_placeholderText = text;
    if (m_model->size() == 0)
        viewport()->update();
}

void Table::setColumnUseful(const QString& id, bool useful) {
    if (useful != m_useless.contains(id))
        return;
    if (!m_useless.remove(id))
        m_useless.insert(id);
    fitColumns();
}

int Table::heightFor(int rows) const {
    constexpr int Edges = 5;
    const int header = horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height();
    return header + rows * verticalHeader()->defaultSectionSize() + Edges;
}

int Table::cursorRow() const {
    return currentIndex().row();
}

void Table::setCursorRow(int row) {
    if (row < 0)
        return selectionModel()->clear();
    const int firstShown = std::max(0, horizontalHeader()->logicalIndexAt(0));
    selectionModel()->setCurrentIndex(m_model->index(row, firstShown),
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    // After a reset the scroll bar still has the old list's range.
    executeDelayedItemsLayout();
    scrollTo(currentIndex());
}

void Table::moveCursorBy(int rows) {
    if (m_model->size() > 0)
        setCursorRow(std::clamp(cursorRow() + rows, 0, m_model->size() - 1));
}

void Table::fitColumns() {
    const auto& headings = m_model->headings();
    std::vector<int> widths;
    for (const Heading& heading : headings) {
        const bool shown = m_shown.value(heading.id, !heading.hidden && !m_useless.contains(heading.id)).toBool();
        widths.push_back(shown ? m_widths.value(heading.id, heading.width).toInt() : 0);
    }
    const auto roomLeft = [&] { return viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0); };
    for (int spare = std::ranges::max(headings, {}, &Heading::spare).spare; spare > 0 && roomLeft() < 0; --spare) {
        for (size_t column = 0; column < widths.size(); ++column) {
            if (headings[column].spare == spare && !m_shown.contains(headings[column].id))
                widths[column] = 0;
        }
    }

    const auto shareOf = [&](size_t column) {
        return widths[column] > 0 && !m_widths.contains(headings[column].id) ? headings[column].stretch : 0;
    };
    int shares = 0;
    for (size_t column = 0; column < widths.size(); ++column)
        shares += shareOf(column);
    m_fitting = true;
    for (size_t column = 0; column < widths.size(); ++column) {
        if (const int share = shareOf(column); share > 0) {
            widths[column] = std::max(widths[column] * 2 / 3, widths[column] + roomLeft() * share / shares);
            shares -= share;
        }
        setColumnHidden(int(column), widths[column] == 0);
        if (widths[column] > 0)
            setColumnWidth(int(column), widths[column]);
    }
    m_fitting = false;
}

void Table::offerColumns(const QPoint& position) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Heading& heading : m_model->headings()) {
        if (heading.title.isEmpty())
            continue;
        QAction* action = menu->addAction(heading.title, this, [this, id = heading.id](bool shown) {
            m_shown[id] = shown;
            remember();
            fitColumns();
        });
        action->setCheckable(true);
        action->setChecked(!isColumnHidden(m_model->columnOf(heading.id)));
    }
    menu->addSeparator();
    menu->addAction(tr("Reset columns"), this, [this] {
        m_widths.clear();
        m_shown.clear();
        remember();
        fitColumns();
    });
    menu->popup(horizontalHeader()->mapToGlobal(position));
}

void Table::paintEvent(QPaintEvent* event) {
    if (m_model->size() > 0)
        return QTableView::paintEvent(event);
    QPainter painter(viewport());
    const int width = std::min(440, viewport()->width() - 32);
    const QRect title((viewport()->width() - width) / 2, std::max(8, viewport()->height() * 2 / 5 - 24), width, 24);
    painter.setFont(textFont(15, QFont::DemiBold));
    painter.setPen(currentTheme().text);
    painter.drawText(title, Qt::AlignCenter, m_placeholderTitle);
    painter.setFont(textFont());
    painter.setPen(currentTheme().muted);
    painter.drawText(title.adjusted(0, 28, 0, 200), Qt::AlignHCenter | Qt::TextWordWrap, m_placeholderText);
}

void Table::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void Table::keyPressEvent(QKeyEvent* event) {
    const bool plain = event->modifiers() == Qt::NoModifier;
    if (plain && (event->key() == Qt::Key_J || event->key() == Qt::Key_K)) {
        moveCursorBy(event->key() == Qt::Key_J ? 1 : -1);
    } else if (plain && (event->key() == Qt::Key_Home || event->key() == Qt::Key_End)) {
        moveCursorBy(event->key() == Qt::Key_End ? m_model->size() : -m_model->size());
    } else if (event->matches(QKeySequence::Copy)) {
        QApplication::clipboard()->setText(currentIndex().data(Qt::AccessibleTextRole).toString());
    } else if (event->text().isEmpty() || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        QTableView::keyPressEvent(event);
    } else {
        // Qt would search every row for the letter.
        event->ignore();
    }
}

void Table::focusInEvent(QFocusEvent* event) {
    // Not QTableView's, which would put the cursor on the first row.
    QAbstractScrollArea::focusInEvent(event); // NOLINT(bugprone-parent-virtual-call)
    viewport()->update();
}

void Table::focusOutEvent(QFocusEvent* event) {
    QTableView::focusOutEvent(event);
    viewport()->update();
}

void Table::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    if (current.row() != previous.row())
        emit cursorMoved();
}

} // namespace redrive::ui
