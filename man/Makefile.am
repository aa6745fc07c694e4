# SPDX-License-Identifier: MIT
dist_man_MANS = \
	man/hotorder-api.3 \
	man/hotorder-config.1 \
	man/hotorder-diff.1 \
	man/hotorder-estimate.1 \
	man/hotorder-export.1 \
	man/hotorder-finish.1 \
	man/hotorder-formats.5 \
	man/hotorder-info.1 \
	man/hotorder-log.1 \
	man/hotorder-measure.1 \
	man/hotorder-merge.1 \
	man/hotorder-order.1 \
	man/hotorder-record.1 \
	man/hotorder-report.1 \
	man/hotorder-verify.1 \
	man/hotorder.1 \
	man/libhotorder.7
