#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

namespace redrive::ui {

/// For the network before there is a session. `handler` gets the result on the main thread, unless `receiver` is gone.
template <class Work, class Handler> void inBackground(QObject* receiver, Work work, Handler handler) {
    QThreadPool::globalInstance()->start(
        [guard = QPointer(receiver), work = std::move(work), handler = std::move(handler)] {
            QMetaObject::invokeMethod(QCoreApplication::instance(), [guard, handler, result = work()] {
                if (guard)
                    handler(result);
            });
        });
}

} // namespace redrive::ui
