; ModuleID = './program.bc'
source_filename = "input.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

; Function Attrs: minsize mustprogress nofree norecurse nosync nounwind optsize readnone willreturn
define dso_local spir_func i32 @product(i32 noundef %left, i32 noundef %right) local_unnamed_addr #0 !dbg !7 {
entry:
  %mul = mul nsw i32 %right, %left, !dbg !15
  ret i32 %mul, !dbg !16
}

; Function Attrs: convergent minsize norecurse nounwind optsize
define dso_local spir_kernel void @scale(i32 addrspace(1)* nocapture noundef %data, i32 addrspace(3)* nocapture noundef %scratch, i32 noundef %factor) local_unnamed_addr #1 !dbg !17 !kernel_arg_addr_space !28 !kernel_arg_access_qual !29 !kernel_arg_type !30 !kernel_arg_base_type !30 !kernel_arg_type_qual !31 !kernel_arg_name !32 {
entry:
  %call = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #5, !dbg !33
  %conv = trunc i64 %call to i32, !dbg !33
  %call1 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5, !dbg !34
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %data, i64 %call1, !dbg !35
  %0 = load i32, i32 addrspace(1)* %arrayidx, align 4, !dbg !35, !tbaa !36
  %idxprom = sext i32 %conv to i64, !dbg !40
  %arrayidx2 = getelementptr inbounds i32, i32 addrspace(3)* %scratch, i64 %idxprom, !dbg !40
  store i32 %0, i32 addrspace(3)* %arrayidx2, align 4, !dbg !41, !tbaa !36
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #6, !dbg !42
  %sub = sub nsw i32 1, %conv, !dbg !43
  %idxprom3 = sext i32 %sub to i64, !dbg !44
  %arrayidx4 = getelementptr inbounds i32, i32 addrspace(3)* %scratch, i64 %idxprom3, !dbg !44
  %1 = load i32, i32 addrspace(3)* %arrayidx4, align 4, !dbg !44, !tbaa !36
  %mul.i = mul nsw i32 %1, %factor, !dbg !45
  store i32 %mul.i, i32 addrspace(1)* %arrayidx, align 4, !dbg !47, !tbaa !36
  ret void, !dbg !48
}

; Function Attrs: convergent minsize mustprogress nofree nounwind optsize readnone willreturn
declare spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent minsize mustprogress nofree nounwind optsize readnone willreturn
declare spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent minsize optsize
declare spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.value(metadata, metadata, metadata) #4

attributes #0 = { minsize mustprogress nofree norecurse nosync nounwind optsize readnone willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { convergent minsize norecurse nounwind optsize "frame-pointer"="none" "min-legal-vector-width"="0" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { convergent minsize mustprogress nofree nounwind optsize readnone willreturn "frame-pointer"="none" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent minsize optsize "frame-pointer"="none" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { convergent minsize nobuiltin nounwind optsize readnone willreturn "no-builtins" }
attributes #6 = { convergent minsize nobuiltin nounwind optsize "no-builtins" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!opencl.ocl.version = !{!4}
!opencl.spir.version = !{!4}
!llvm.ident = !{!5}
!oclgrind_binary_type = !{!6}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "Debian clang version 14.0.6", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "<stdin>", directory: "/srv/example")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 1, i32 2}
!5 = !{!"Debian clang version 14.0.6"}
!6 = !{i4 4}
!7 = distinct !DISubprogram(name: "product", scope: !8, file: !8, line: 3, type: !9, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !12)
!8 = !DIFile(filename: "inputs/scale.cl", directory: "/srv/example")
!9 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !10)
!10 = !{!11, !11, !11}
!11 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!12 = !{!13, !14}
!13 = !DILocalVariable(name: "left", arg: 1, scope: !7, file: !8, line: 3, type: !11)
!14 = !DILocalVariable(name: "right", arg: 2, scope: !7, file: !8, line: 3, type: !11)
!15 = !DILocation(line: 5, column: 15, scope: !7)
!16 = !DILocation(line: 5, column: 3, scope: !7)
!17 = distinct !DISubprogram(name: "scale", scope: !8, file: !8, line: 8, type: !18, scopeLine: 9, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !22)
!18 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !19)
!19 = !{null, !20, !21, !11}
!20 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !11, size: 64, dwarfAddressSpace: 1)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !11, size: 64, dwarfAddressSpace: 3)
!22 = !{!23, !24, !25, !26, !27}
!23 = !DILocalVariable(name: "data", arg: 1, scope: !17, file: !8, line: 8, type: !20)
!24 = !DILocalVariable(name: "scratch", arg: 2, scope: !17, file: !8, line: 8, type: !21)
!25 = !DILocalVariable(name: "factor", arg: 3, scope: !17, file: !8, line: 8, type: !11)
!26 = !DILocalVariable(name: "id", scope: !17, file: !8, line: 10, type: !11)
!27 = !DILocalVariable(name: "other", scope: !17, file: !8, line: 13, type: !11)
!28 = !{i32 1, i32 3, i32 0}
!29 = !{!"none", !"none", !"none"}
!30 = !{!"int*", !"int*", !"int"}
!31 = !{!"", !"", !""}
!32 = !{!"data", !"scratch", !"factor"}
!33 = !DILocation(line: 10, column: 12, scope: !17)
!34 = !DILocation(line: 11, column: 22, scope: !17)
!35 = !DILocation(line: 11, column: 17, scope: !17)
!36 = !{!37, !37, i64 0}
!37 = !{!"int", !38, i64 0}
!38 = !{!"omnipotent char", !39, i64 0}
!39 = !{!"Simple C/C++ TBAA"}
!40 = !DILocation(line: 11, column: 3, scope: !17)
!41 = !DILocation(line: 11, column: 15, scope: !17)
!42 = !DILocation(line: 12, column: 3, scope: !17)
!43 = !DILocation(line: 13, column: 25, scope: !17)
!44 = !DILocation(line: 13, column: 15, scope: !17)
!45 = !DILocation(line: 5, column: 15, scope: !7, inlinedAt: !46)
!46 = distinct !DILocation(line: 14, column: 28, scope: !17)
!47 = !DILocation(line: 14, column: 26, scope: !17)
!48 = !DILocation(line: 15, column: 1, scope: !17)
