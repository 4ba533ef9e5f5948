/* locks.c - tells ThreadSanitizer of GLib's locks and queues, whose futexes it cannot see.
 * run.sh links these in with --wrap. */
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);
void __real_g_mutex_lock(GMutex *mutex);
void __real_g_mutex_unlock(GMutex *mutex);
gboolean __real_g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end);
void __real_g_async_queue_push(GAsyncQueue *queue, gpointer item);
gpointer __real_g_async_queue_pop(GAsyncQueue *queue);
GThreadPool *__real_g_thread_pool_new(GFunc work, gpointer data, int threads, gboolean exclusive,
                                      GError **error);
gboolean __real_g_thread_pool_push(GThreadPool *pool, gpointer job, GError **error);

static GFunc pool_work; /* cutor has one pool */

void __wrap_g_mutex_lock(GMutex *mutex) {
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

void __wrap_g_mutex_unlock(GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

gboolean __wrap_g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end) {
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(cond, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

void __wrap_g_async_queue_push(GAsyncQueue *queue, gpointer item) {
    __tsan_release(item);
    __real_g_async_queue_push(queue, item);
}

gpointer __wrap_g_async_queue_pop(GAsyncQueue *queue) {
    gpointer item = __real_g_async_queue_pop(queue);
    __tsan_acquire(item);
    return item;
}

static void take_job(gpointer job, gpointer data) {
    __tsan_acquire(job);
    pool_work(job, data);
}

GThreadPool *__wrap_g_thread_pool_new(GFunc work, gpointer data, int threads, gboolean exclusive,
                                      GError **error) {
    pool_work = work;
    return __real_g_thread_pool_new(take_job, data, threads, exclusive, error);
}

gboolean __wrap_g_thread_pool_push(GThreadPool *pool, gpointer job, GError **error) {
    __tsan_release(job);
    return __real_g_thread_pool_push(pool, job, error);
}
