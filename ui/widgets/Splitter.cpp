#include "ui/widgets/Splitter.h"

#include <QSettings>
#include <QSplitter>

namespace redrive::ui {

QWidget* besidePane(QWidget* main, QWidget* pane) {
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(0);
    splitter->addWidget(main);
    splitter->addWidget(pane);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({1, QSettings().value("window/pane", 356).toInt()});
    QObject::connect(splitter, &QSplitter::splitterMoved, pane,
                     [pane] { QSettings().setValue("window/pane", pane->width()); });
    return splitter;
}

} // namespace redrive::ui
